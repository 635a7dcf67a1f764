// What the game tells an agent.

#include "WilyAgentComponent.h"

#include "GameFramework/Controller.h"
#include "GameFramework/Pawn.h"
#include "WilyConversions.h"
#include "WilySubsystem.h"

UWilyAgentComponent::UWilyAgentComponent()
{
	bAutoActivate = true;
}

// Its place in the world.

AActor* UWilyAgentComponent::GetAvatar() const
{
	if (entity())
	{
		// Its actions are stopped on the pawn that they began on, which may have been unpossessed or destroyed since.
		return JoinedAvatar.Get(true);
	}
	const AController* Controller = Cast<AController>(GetOwner());
	return Controller ? static_cast<AActor*>(Controller->GetPawn()) : GetOwner();
}

void UWilyAgentComponent::TakePlace(FHost& Host)
{
	const AController* Controller = Cast<AController>(GetOwner());
	if (entity() && Controller && (!JoinedAvatar.IsValid() || JoinedAvatar.Get() != Controller->GetPawn()))
	{
		LeavePlace(Host);
	}
	if (!entity() && Home.IsValid())
	{
		// The pawn's last controller may not have noticed yet that it has lost it.
		if (wily::unreal::Body* Last = Host.body_of(Home->GetEntities().Find(GetAvatar())))
		{
			static_cast<UWilyAgentComponent*>(Last)->Sync();
		}
	}
	// Until BeginPlay, C++ may still assign to Brain and the rest.
	const bool bHasJustBegun = !std::exchange(bWasInPlay, bIsInPlay) && bIsInPlay;
	if (bHasJustBegun)
	{
		for (const FWilyActionClass& Each : Actions)
		{
			Succeeded(Host.world.library().action(WilyConvert::ToWily(Each.Action)));
		}
	}
	if (entity() && bHasJustBegun)
	{
		Succeeded(Host.cast(*this, GetCastRole()));
	}
	if (!entity() && Home.IsValid() && IsValid(GetAvatar()) && (bIsInPlay || !Brain.IsEmpty()))
	{
		AActor* Avatar = GetAvatar();
		JoinedAvatar = Avatar;
		Succeeded(Host.join(*this, Home->GetEntities().Of(Avatar), FWilyEntities::NameOf(*Avatar), GetCastRole()));
	}
	if (entity())
	{
		// A controller gets no EndPlay when only its pawn's level is hidden.
		const bool bIsPawnHidden = Controller && Home.IsValid() && Home->GetEntities().IsHidden(entity());
		Host.set_present(*this, bIsInPlay && IsActive() && !bIsPawnHidden);
	}
}

void UWilyAgentComponent::LeavePlace(FHost& Host)
{
	Host.leave(*this);
}

WilyOwner UWilyAgentComponent::GetKeyOwner(const FHost& Host) const
{
	if (!entity())
	{
		return 0;
	}
	const WilyAgent Agent = Host.agent_of(entity());
	return Agent ? Agent : Super::GetKeyOwner(Host);
}

wily::unreal::Host* UWilyAgentComponent::GetJoinedHost() const
{
	return entity() && Home.IsValid() ? Home->GetHost() : nullptr;
}

void UWilyAgentComponent::Activate(bool bReset)
{
	Super::Activate(bReset);
	if (bIsInPlay)
	{
		Sync();
	}
}

void UWilyAgentComponent::Deactivate()
{
	Super::Deactivate();
	if (bIsInPlay)
	{
		Sync();
	}
}

WilyEntity UWilyAgentComponent::EntityOf(const AActor* Actor)
{
	UWilySubsystem* Subsystem = UWilySubsystem::Find(Actor);
	return Subsystem ? Subsystem->GetEntities().Of(Actor) : 0;
}

// Its role.

wily::unreal::Role UWilyAgentComponent::GetCastRole() const
{
	using namespace WilyConvert;
	return {ToWily(Brain), ToWily(Senses), ToWily(Team), ToGroup(Group)};
}

void UWilyAgentComponent::ChangeRole(const std::function<void(wily::unreal::Role&)>& Change)
{
	wily::unreal::Role NewRole = GetCastRole();
	Change(NewRole);
	if (FHost* Host = GetJoinedHost())
	{
		Succeeded(Host->cast(*this, NewRole));
	}
	else
	{
		recast(NewRole);
	}
}

void UWilyAgentComponent::SetBrain(const FString& NewBrain)
{
	if (FHost* Host = GetJoinedHost(); Host && NewBrain.Equals(Brain, ESearchCase::CaseSensitive))
	{
		Host->restart(*this);
	}
	ChangeRole([&](wily::unreal::Role& NewRole) { NewRole.brain = WilyConvert::ToWily(NewBrain); });
}

void UWilyAgentComponent::SetSenses(const FString& NewSenses)
{
	ChangeRole([&](wily::unreal::Role& NewRole) { NewRole.senses = WilyConvert::ToWily(NewSenses); });
}

void UWilyAgentComponent::SetTeam(const FString& NewTeam)
{
	ChangeRole([&](wily::unreal::Role& NewRole) { NewRole.team = WilyConvert::ToWily(NewTeam); });
}

void UWilyAgentComponent::SetGroup(int32 NewGroup)
{
	ChangeRole([&](wily::unreal::Role& NewRole) { NewRole.group = WilyConvert::ToGroup(NewGroup); });
}

// Replies.

void UWilyAgentComponent::FinishAction(int64 Ticket, bool bSucceeded)
{
	if (FHost* Host = GetJoinedHost())
	{
		Host->finish(*this, Ticket, bSucceeded);
	}
}

void UWilyAgentComponent::AcknowledgeStop(int64 Ticket)
{
	if (FHost* Host = GetJoinedHost())
	{
		Host->acknowledge_stop(*this, Ticket);
	}
}

void UWilyAgentComponent::AnswerQuery(const FWilyQuery& Query, const FWilyValue& Value)
{
	if (FHost* Host = GetJoinedHost())
	{
		Succeeded(Host->answer({Query.Id, Query.Era, WilyConvert::ToWily(Query.Key), {}}, Home->GetEntities().ToWily(Value)));
	}
}

// Orders.

void UWilyAgentComponent::SubmitToAgent(const std::string& Subject, std::function<wily::Result<>(wily::World&, WilyAgent)> Call)
{
	Submit(Subject, [this, Call](FHost& Host)
	{
		const WilyAgent Agent = Host.agent_of(entity());
		return Agent ? Call(Host.world, Agent) : wily::Error{WILY_ERROR_REFUSED, "that call needs a brain, and it has none"};
	});
}

void UWilyAgentComponent::OverrideBrain(const FString& OtherBrain)
{
	SubmitToAgent("override", [Name = WilyConvert::ToWily(OtherBrain)](wily::World& World, WilyAgent Agent)
	{
		const wily::Result<WilyBrain> Found = World.library().brain(Name);
		return Found ? World.override_brain(Agent, Found.value()) : Found.error();
	});
}

void UWilyAgentComponent::EndOverride()
{
	SubmitToAgent("override", [](wily::World& World, WilyAgent Agent) { return World.end_override(Agent); });
}

void UWilyAgentComponent::SetPaused(bool bPaused)
{
	Submit("paused", [this, bPaused](FHost& Host) { return Host.set_paused(*this, bPaused); });
}

void UWilyAgentComponent::SetVisibleToSight(bool bVisible)
{
	Submit("visible", [this, bVisible](FHost& Host) { return Host.set_visible(*this, bVisible); });
}

void UWilyAgentComponent::SetThinkInterval(float Seconds)
{
	SubmitToAgent("interval", [Seconds](wily::World& World, WilyAgent Agent) { return World.set_think_interval(Agent, Seconds); });
}

void UWilyAgentComponent::SetActionEnabled(const FString& Action, bool bEnabled)
{
	const std::string Name = WilyConvert::ToWily(Action);
	SubmitToAgent("action/" + Name, [Name, bEnabled](wily::World& World, WilyAgent Agent)
	{
		const wily::Result<WilyAction> Found = World.library().action(Name);
		return Found ? World.set_action_enabled(Agent, Found.value(), bEnabled) : Found.error();
	});
}

void UWilyAgentComponent::GivePlan(const FString& Domain, const FString& Goal, const TArray<FString>& Steps)
{
	std::vector<std::string> Names;
	for (const FString& Step : Steps)
	{
		Names.push_back(WilyConvert::ToWily(Step));
	}
	SubmitToAgent("plan", [Domain, Goal, Names](wily::World& World, WilyAgent Agent)
	{
		const wily::Result<WilyBrain> Found = World.library().brain(WilyConvert::ToWily(Domain));
		return Found ? World.give_plan(Agent, Found.value(), WilyConvert::ToWily(Goal), Names) : Found.error();
	});
}

void UWilyAgentComponent::Forget(AActor* Other)
{
	// An agent that has not joined yet has nothing to forget.
	if (FHost* Host = Sync(); Host && Other && Host->agent_of(entity()))
	{
		Succeeded(Host->world.forget(Host->agent_of(entity()), Home->GetEntities().Of(Other)));
	}
}

// Readings.

TArray<FWilyCall> UWilyAgentComponent::GetRunningActions()
{
	TArray<FWilyCall> Calls;
	if (FHost* Host = Sync())
	{
		for (const wily::unreal::Run& Run : Host->runs_of(*this))
		{
			Calls.Add(ToCall(Run));
		}
	}
	return Calls;
}

bool UWilyAgentComponent::IsActionEnabled(const FString& Action)
{
	FHost* Host = SyncToRead();
	if (!Host || !Host->agent_of(entity()))
	{
		return false;
	}
	const wily::Result<WilyAction> Found = Host->world.library().action(WilyConvert::ToWily(Action));
	return Succeeded(Found) && Host->world.is_action_enabled(Host->agent_of(entity()), Found.value()).value_or(false);
}

TArray<FWilyPerceived> UWilyAgentComponent::GetPerceived()
{
	using namespace WilyConvert;
	TArray<FWilyPerceived> Perceived;
	FHost* Host = Sync();
	if (!Host || !Host->agent_of(entity()))
	{
		return Perceived;
	}
	if (const wily::Result<wily::Perception> Found = Host->world.perception(Host->agent_of(entity())); Succeeded(Found))
	{
		for (const WilyPerceivedTarget& Each : Found->targets)
		{
			Perceived.Add(FWilyPerceived{Home->GetEntities().ActorOf(Each.entity), ToUnreal(wily::view(Each.sense_name)),
				ToUnreal(Each.position), static_cast<float>(Each.age), Each.strength, Each.is_sensed != 0, Each.is_visible != 0});
		}
	}
	return Perceived;
}
