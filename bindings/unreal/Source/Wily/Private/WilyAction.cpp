#include "WilyAction.h"

#include "AIController.h"
#include "GameFramework/Pawn.h"
#include "WilyAgentComponent.h"

void UWilyAction::Start_Implementation() {}
void UWilyAction::Update_Implementation() {}
void UWilyAction::Tick_Implementation(float) {}
void UWilyAction::Stop_Implementation(EWilyStopReason) {}

bool UWilyAction::HasWoundDown_Implementation()
{
	return true;
}

void UWilyAction::Finish(bool bSucceeded)
{
	if (UWilyAgentComponent* Agent = GetAgent())
	{
		Agent->FinishAction(Call.Ticket, bSucceeded);
	}
}

UWilyAgentComponent* UWilyAction::GetAgent() const
{
	return Cast<UWilyAgentComponent>(GetOuter());
}

AActor* UWilyAction::GetAvatar() const
{
	return GetAgent() ? GetAgent()->GetAvatar() : nullptr;
}

AAIController* UWilyAction::GetAIController() const
{
	AActor* Holder = GetAgent() ? GetAgent()->GetOwner() : nullptr;
	const APawn* Pawn = Cast<APawn>(Holder);
	return Pawn ? Cast<AAIController>(Pawn->GetController()) : Cast<AAIController>(Holder);
}

UWorld* UWilyAction::GetWorld() const
{
	return GetAgent() ? GetAgent()->GetWorld() : nullptr;
}
