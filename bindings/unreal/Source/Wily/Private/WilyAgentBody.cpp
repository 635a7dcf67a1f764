// What the host asks of an agent's actor.

#include "CollisionQueryParams.h"
#include "Engine/World.h"
#include "TimerManager.h"
#include "WilyAgentComponent.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

void UWilyAgentComponent::recast(const wily::unreal::Role& NewRole)
{
	using namespace WilyConvert;
	Brain = ToUnreal(NewRole.brain);
	Senses = ToUnreal(NewRole.senses);
	Team = ToUnreal(NewRole.team);
	Group = FromGroup(NewRole.group);
}

// Senses.

void UWilyAgentComponent::read_pose(WilyVec3& Position, WilyVec3& Facing) const
{
	Position = WilyConvert::ToWily(GetAvatar()->GetActorLocation());
	Facing = WilyConvert::ToWily(GetAvatar()->GetActorForwardVector());
}

WilyVec3 UWilyAgentComponent::eye_offset() const
{
	FVector Eyes;
	FRotator Rotation;
	GetAvatar()->GetActorEyesViewPoint(Eyes, Rotation);
	return WilyConvert::ToWily(Eyes - GetAvatar()->GetActorLocation());
}

bool UWilyAgentComponent::can_see(const wily::unreal::Body& Target, WilyVec3 From, WilyVec3 To) const
{
	return can_see_entity(Target.entity(), From, To);
}

bool UWilyAgentComponent::can_see_entity(WilyEntity Target, WilyVec3 From, WilyVec3 To) const
{
	FCollisionQueryParams Params(SCENE_QUERY_STAT(WilySight), false, GetAvatar());
	Params.AddIgnoredActor(Home->GetEntities().ActorOf(Target));
	return !GetWorld()->LineTraceTestByChannel(WilyConvert::ToUnreal(From), WilyConvert::ToUnreal(To), ECC_Visibility, Params);
}

// Actions.

bool UWilyAgentComponent::start(const wily::unreal::Run& Run)
{
	const FWilyCall Call = ToCall(Run);
	for (const FWilyActionClass& Each : Actions)
	{
		if (Each.PerformedBy && Each.Action.Equals(Call.Action, ESearchCase::CaseSensitive))
		{
			UWilyAction* Performer = NewObject<UWilyAction>(this, Each.PerformedBy);
			Performer->Call = Call;
			Performers.Add(Performer);
			Performer->Start();
			return true;
		}
	}
	const bool bIsHeard = OnActionStarted.IsBound();
	OnActionStarted.Broadcast(Call);
	return bIsHeard;
}

void UWilyAgentComponent::retarget(const wily::unreal::Run& Run)
{
	if (UWilyAction* Performer = FindPerformer(Run.ticket))
	{
		Performer->Call = ToCall(Run);
		Performer->Update();
	}
	else
	{
		OnActionUpdated.Broadcast(ToCall(Run));
	}
}

void UWilyAgentComponent::shift(const wily::unreal::Run& Run)
{
	if (UWilyAction* Performer = FindPerformer(Run.ticket))
	{
		Performer->Call.Arguments = ToCall(Run).Arguments;
	}
}

void UWilyAgentComponent::advance(wily::unreal::Serial Ticket, double Seconds)
{
	if (UWilyAction* Performer = FindPerformer(Ticket))
	{
		Performer->Tick(static_cast<float>(Seconds));
	}
}

void UWilyAgentComponent::stop(const wily::unreal::Run& Run, WilyStopReason Reason)
{
	if (UWilyAction* Performer = FindPerformer(Run.ticket))
	{
		Performer->Call.StopReason = static_cast<EWilyStopReason>(Reason);
		Performer->Stop(Performer->Call.StopReason);
	}
	else if (Reason != WILY_STOP_NONE)
	{
		FWilyCall Call = ToCall(Run);
		Call.StopReason = static_cast<EWilyStopReason>(Reason);
		OnActionStopped.Broadcast(Call);
	}
}

bool UWilyAgentComponent::wind_down(wily::unreal::Serial Ticket)
{
	UWilyAction* Performer = FindPerformer(Ticket);
	return Performer ? Performer->HasWoundDown() : !OnActionStopped.IsBound();
}

void UWilyAgentComponent::release(wily::unreal::Serial Ticket)
{
	UWilyAction* Performer = FindPerformer(Ticket);
	if (!Performer)
	{
		return;
	}
	Performers.Remove(Performer);
	// A Delay or a timer would otherwise go on with an action that is over.
	if (UWorld* World = GetWorld())
	{
		World->GetLatentActionManager().RemoveActionsForObject(Performer);
		World->GetTimerManager().ClearAllTimersForObject(Performer);
	}
}

UWilyAction* UWilyAgentComponent::FindPerformer(int64 Ticket) const
{
	for (UWilyAction* Performer : Performers)
	{
		if (Performer && Performer->Call.Ticket == Ticket)
		{
			return Performer;
		}
	}
	return nullptr;
}

FWilyCall UWilyAgentComponent::ToCall(const wily::unreal::Run& Run) const
{
	FWilyCall Call;
	Call.Ticket = Run.ticket;
	Call.Action = WilyConvert::ToUnreal(Run.action);
	if (Home.IsValid())
	{
		Call.Arguments = Home->GetEntities().ToUnreal(Run.arguments);
	}
	return Call;
}

// Queries.

bool UWilyAgentComponent::take_query(const wily::unreal::Query& Query)
{
	if (!OnAsked.IsBound())
	{
		return false;
	}
	OnAsked.Broadcast(FWilyQuery{WilyConvert::ToUnreal(Query.key), Home->GetEntities().ToUnreal(Query.arguments), Query.id, Query.era});
	return true;
}

wily::Value UWilyAgentComponent::answer(std::string_view Key)
{
	return AnswerKey(WilyConvert::ToUnreal(Key));
}

bool UWilyAgentComponent::AnswerKey_Implementation(const FString& Key)
{
	Report("nobody answers the asked key `" + WilyConvert::ToWily(Key) + "`: bind OnAsked");
	return false;
}
