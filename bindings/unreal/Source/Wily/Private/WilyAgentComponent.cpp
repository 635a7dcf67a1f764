#include "WilyAgentComponent.h"

#include "CollisionQueryParams.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

namespace WilyConvert
{
	/** Every body that this plugin gives a host is one of these components. */
	static AActor* ActorOf(const wily::unreal::Body* Body)
	{
		return Body ? static_cast<const UWilyAgentComponent*>(Body)->GetOwner() : nullptr;
	}

	static TMap<FName, FWilyArgument> ToArguments(const wily::unreal::Host& Host, wily::Span<wily::unreal::Argument> Arguments)
	{
		TMap<FName, FWilyArgument> Converted;
		for (const wily::unreal::Argument& From : Arguments)
		{
			FWilyArgument& To = Converted.Add(FName(*ToUnreal(From.name)));
			To.Integer = From.value.integer;
			To.Number = From.value.number;
			To.Vector = ToUnreal(From.value.vector);
			To.Actor = ActorOf(Host.body_of(From.value.entity));
		}
		return Converted;
	}

	static FWilyCall ToCall(WilyTicket Ticket, std::string_view Action)
	{
		FWilyCall Call;
		Call.Ticket = static_cast<int64>(Ticket);
		Call.Action = FName(*ToUnreal(Action));
		return Call;
	}
}

wily::unreal::Host* UWilyAgentComponent::GetHost() const
{
	UWilySubsystem* Subsystem = UWorld::GetSubsystem<UWilySubsystem>(GetWorld());
	return Subsystem ? Subsystem->GetHost() : nullptr;
}

WilyEntity UWilyAgentComponent::EntityOf(const AActor* Actor)
{
	const UWilyAgentComponent* Component = Actor ? Actor->FindComponentByClass<UWilyAgentComponent>() : nullptr;
	return Component ? Component->Entity : 0;
}

void UWilyAgentComponent::BeginPlay()
{
	using namespace WilyConvert;
	UE_CLOG(!GetHost(), LogWily, Error, TEXT("%s has no Wily world: no assets were loaded from Content/Wily"), *GetOwner()->GetName());
	if (GetHost() && GetOwner()->HasAuthority())
	{
		const auto Joined = GetHost()->join(*this, {ToWily(GetOwner()->GetName()), ToWily(Brain), ToWily(Senses), ToWily(Team)});
		Entity = Succeeded(Joined) ? Joined.value() : 0;
	}
	// Last, so that a Blueprint's own BeginPlay can write keys.
	Super::BeginPlay();
}

void UWilyAgentComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (wily::unreal::Host* Host = GetHost())
	{
		Host->leave(std::exchange(Entity, 0));
	}
	Super::EndPlay(EndPlayReason);
}

void UWilyAgentComponent::FinishAction(int64 Ticket, bool bSucceeded)
{
	if (wily::unreal::Host* Host = GetHost())
	{
		Host->finish(Entity, static_cast<WilyTicket>(Ticket), bSucceeded);
	}
}

void UWilyAgentComponent::AcknowledgeStop(int64 Ticket)
{
	if (wily::unreal::Host* Host = GetHost())
	{
		WilyConvert::Succeeded(Host->world.acknowledge_stop(static_cast<WilyTicket>(Ticket)));
	}
}

void UWilyAgentComponent::Set(const FString& Key, const wily::Value& Value)
{
	if (Entity && GetHost())
	{
		WilyConvert::Succeeded(GetHost()->set(Entity, WilyConvert::ToWily(Key), Value));
	}
}

void UWilyAgentComponent::SetVector(const FString& Key, FVector Value)
{
	Set(Key, WilyConvert::ToWily(Value));
}

void UWilyAgentComponent::SetActor(const FString& Key, AActor* Value)
{
	const WilyEntity Other = EntityOf(Value);
	Set(Key, Other ? wily::Value::of_entity(Other) : wily::Value());
}

void UWilyAgentComponent::read_pose(WilyVec3& Position, WilyVec3& Facing) const
{
	Position = WilyConvert::ToWily(GetOwner()->GetActorLocation());
	Facing = WilyConvert::ToWily(GetOwner()->GetActorForwardVector());
}

void UWilyAgentComponent::perform(WilyTicket Ticket, std::string_view Action, wily::Span<wily::unreal::Argument> Arguments, bool bIsUpdate)
{
	using namespace WilyConvert;
	FWilyCall Call = ToCall(Ticket, Action);
	Call.Arguments = ToArguments(*GetHost(), Arguments);
	(bIsUpdate ? OnActionUpdated : OnActionStarted).Broadcast(Call);
}

void UWilyAgentComponent::stop(WilyTicket Ticket, std::string_view Action)
{
	OnActionStopped.Broadcast(WilyConvert::ToCall(Ticket, Action));
}

bool UWilyAgentComponent::can_see(const wily::unreal::Body& Target, WilyVec3 From, WilyVec3 To) const
{
	using namespace WilyConvert;
	FCollisionQueryParams Params(SCENE_QUERY_STAT(WilySight), false, GetOwner());
	Params.AddIgnoredActor(ActorOf(&Target));
	return !GetWorld()->LineTraceTestByChannel(ToUnreal(From), ToUnreal(To), ECC_Visibility, Params);
}

wily::Value UWilyAgentComponent::answer(std::string_view Key)
{
	return AnswerKey(WilyConvert::ToUnreal(Key));
}

std::optional<wily::Value> UWilyAgentComponent::answer_question(std::string_view Key, wily::Span<wily::unreal::Argument> Arguments)
{
	using namespace WilyConvert;
	return wily::Value(AnswerQuestion(ToUnreal(Key), ToArguments(*GetHost(), Arguments)));
}
