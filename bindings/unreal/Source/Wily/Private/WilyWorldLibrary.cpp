#include "WilyWorldLibrary.h"

#include "WilyConversions.h"
#include "WilySubsystem.h"

namespace WilyWorldCalls
{
	using FHost = wily::unreal::Host;
	using FHoldings = wily::Result<wily::Span<WilyHolding>>;

	/** Gives the call's value. If it fails, or there is no Wily world, that is reported and the value is empty. */
	template <class T = void, class Function>
	static T Make(const UObject* WorldContext, Function Call)
	{
		UE_CLOG(!WorldContext, LogWily, Error, TEXT("A call to Wily was given no actor"));
		if (UWilySubsystem* Subsystem = UWilySubsystem::Find(WorldContext); Subsystem && Subsystem->RequireHost())
		{
			if (const wily::Result<T> Result = Call(*Subsystem->GetHost(), Subsystem->GetEntities()); Subsystem->Succeeded(Result))
			{
				return Result.value();
			}
		}
		return T();
	}

	/** Calls a member of wily::World with the claim, after any other arguments. */
	template <class T, class Member, class... Arguments>
	static wily::Result<T> WithClaim(FHost& In, FWilyEntities& Entities, const FWilyClaim& Claim, Member Call, Arguments... Before)
	{
		const std::string Slot = WilyConvert::ToWily(Claim.Slot);
		wily::Claim What = wily::Claim::of_slot(Slot).in_group(WilyConvert::ToGroup(Claim.Group));
		if (const WilyEntity Entity = Entities.Of(Claim.Target))
		{
			What = What.on(Entity);
		}
		else if (Claim.Target.Type == EWilyType::Vector)
		{
			What = What.at(WilyConvert::ToWily(Claim.Target.Vector));
		}
		else if (Claim.Target.Type != EWilyType::Unset)
		{
			return wily::Error{WILY_ERROR_WRONG_TYPE, "The target of a claim is an actor, an id, a point or unset"};
		}
		return (In.world.*Call)(Before..., What);
	}

	template <class Member>
	static bool ChangeClaim(AActor* Holder, const FWilyClaim& Claim, Member Call)
	{
		return Make<bool>(Holder, [&](FHost& In, FWilyEntities& Entities) { return WithClaim<bool>(In, Entities, Claim, Call, Entities.Of(Holder)); });
	}

	static bool CanHold(const AActor* Holder)
	{
		const bool bIsDestroyed = Holder && !IsValid(Holder);
		UE_CLOG(bIsDestroyed, LogWily, Error, TEXT("%s has been destroyed, and cannot hold a claim"), *Holder->GetName());
		return !bIsDestroyed;
	}

	static wily::Result<TArray<FWilyHolding>> ToHoldings(const FWilyEntities& Entities, const FHoldings& Holdings)
	{
		if (!Holdings)
		{
			return Holdings.error();
		}
		TArray<FWilyHolding> Converted;
		for (const WilyHolding& Each : Holdings.value())
		{
			const WilyClaim& What = Each.claim;
			const wily::Value Target = What.target == WILY_TARGET_ENTITY ? wily::Value::of_entity(What.entity)
				: What.target == WILY_TARGET_POINT ? wily::Value(What.point) : wily::Value();
			const FWilyClaim Claim{WilyConvert::ToUnreal(wily::view(What.slot)), Entities.ToUnreal({Target, {}}), WilyConvert::FromGroup(What.group)};
			Converted.Add(FWilyHolding{Claim, Entities.ActorOf(Each.holder), static_cast<EWilyHoldingState>(Each.state), static_cast<float>(Each.seconds_left)});
		}
		return Converted;
	}
}

void UWilyWorldLibrary::ReportNoise(AActor* Source, FVector Position, float Loudness, float Range)
{
	WilyWorldCalls::Make(Source, [&](wily::unreal::Host& In, FWilyEntities& Entities)
	{
		const wily::Result<> Placed = Entities.Place(In, Entities.Of(Source));
		return Placed && !In.is_absent(Entities.Of(Source)) ? In.world.make_noise(Entities.Of(Source), WilyConvert::ToWily(Position), Loudness, Range / 100.0f) : Placed;
	});
}

void UWilyWorldLibrary::ReportDamage(AActor* Source, AActor* Victim, float Amount)
{
	WilyWorldCalls::Make(Victim ? Source : nullptr, [&](wily::unreal::Host& In, FWilyEntities& Entities)
	{
		const wily::Result<> Placed = Entities.Place(In, Entities.Of(Source));
		return Placed && !In.is_absent(Entities.Of(Source)) ? In.world.report_damage(Entities.Of(Source), Entities.Of(Victim), Amount) : Placed;
	});
}

void UWilyWorldLibrary::SetSenseFocus(const UObject* WorldContext, const TArray<FVector>& Points)
{
	std::vector<WilyVec3> Converted;
	for (const FVector& Point : Points)
	{
		Converted.push_back(WilyConvert::ToWily(Point));
	}
	WilyWorldCalls::Make(WorldContext, [&](wily::unreal::Host& In, FWilyEntities&) { return In.world.set_focus(Converted); });
}

bool UWilyWorldLibrary::TakeClaim(AActor* Holder, const FWilyClaim& Claim)
{
	return WilyWorldCalls::CanHold(Holder) && WilyWorldCalls::ChangeClaim(Holder, Claim, &wily::World::claim);
}

bool UWilyWorldLibrary::SeizeClaim(AActor* Holder, const FWilyClaim& Claim)
{
	return WilyWorldCalls::CanHold(Holder) && WilyWorldCalls::ChangeClaim(Holder, Claim, &wily::World::seize);
}

bool UWilyWorldLibrary::ReleaseClaim(AActor* Holder, const FWilyClaim& Claim)
{
	return WilyWorldCalls::ChangeClaim(Holder, Claim, &wily::World::release);
}

TArray<FWilyHolding> UWilyWorldLibrary::GetHolders(const UObject* WorldContext, const FWilyClaim& Claim)
{
	return WilyWorldCalls::Make<TArray<FWilyHolding>>(WorldContext, [&](wily::unreal::Host& In, FWilyEntities& Entities)
	{
		return WilyWorldCalls::ToHoldings(Entities, WilyWorldCalls::WithClaim<wily::Span<WilyHolding>>(In, Entities, Claim, &wily::World::holders));
	});
}

TArray<FWilyHolding> UWilyWorldLibrary::GetHoldings(const UObject* WorldContext, AActor* Holder)
{
	return WilyWorldCalls::Make<TArray<FWilyHolding>>(WorldContext, [&](wily::unreal::Host& In, FWilyEntities& Entities)
	{
		return WilyWorldCalls::ToHoldings(Entities, Holder ? In.world.claims_of(Entities.Of(Holder)) : In.world.holdings());
	});
}

TArray<AActor*> UWilyWorldLibrary::GetGroupMembers(const UObject* WorldContext, int32 Group)
{
	TArray<AActor*> Members;
	WilyWorldCalls::Make(WorldContext, [&](wily::unreal::Host& In, FWilyEntities& Entities)
	{
		const wily::Result<std::vector<WilyAgent>> Agents = In.world.members(WilyConvert::ToGroup(Group));
		for (const WilyAgent Agent : Agents.value_or({}))
		{
			Members.Add(Entities.ActorOf(In.world.agent_info(Agent).value_or({}).entity));
		}
		return wily::unreal::outcome_of(Agents);
	});
	return Members;
}

void UWilyWorldLibrary::RemoveGroup(const UObject* WorldContext, int32 Group)
{
	WilyWorldCalls::Make(WorldContext, [&](wily::unreal::Host& In, FWilyEntities&) { return In.remove_group(WilyConvert::ToGroup(Group)); });
}

void UWilyWorldLibrary::SetBudget(const UObject* WorldContext, const FWilyBudget& Budget)
{
	wily::Budget Caps;
	// A negative cap becomes zero, which the world refuses.
	const auto Take = [](auto& Cap, int32 Given) { Cap = Given == 0 ? Cap : static_cast<uint32>(Given < 0 ? 0 : Given); };
	Take(Caps.agents, Budget.Agents);
	Take(Caps.searches, Budget.Searches);
	Take(Caps.search_work, Budget.SearchWork);
	Take(Caps.work_per_search, Budget.WorkPerSearch);
	Take(Caps.key_queries, Budget.KeyQueries);
	Take(Caps.sight_queries, Budget.SightQueries);
	WilyWorldCalls::Make(WorldContext, [&](wily::unreal::Host& In, FWilyEntities&) { return In.world.set_budget(Caps); });
}

FWilyStats UWilyWorldLibrary::GetStats(const UObject* WorldContext)
{
	const auto Stats = WilyWorldCalls::Make<WilyWorldStats>(WorldContext, [](wily::unreal::Host& In, FWilyEntities&) { return In.world.stats(); });
	return FWilyStats{static_cast<int64>(Stats.agents), static_cast<int64>(Stats.agents_woken), static_cast<int64>(Stats.agents_waiting),
		static_cast<int64>(Stats.searches_waiting), static_cast<int64>(Stats.queries_waiting)};
}

void UWilyWorldLibrary::ShiftOrigin(const UObject* WorldContext, FVector Offset)
{
	WilyWorldCalls::Make(WorldContext, [&](wily::unreal::Host& In, FWilyEntities&) { return In.shift_origin(WilyConvert::ToWily(Offset)); });
}

int64 UWilyWorldLibrary::GetStateHash(const UObject* WorldContext)
{
	return static_cast<int64>(WilyWorldCalls::Make<std::uint64_t>(WorldContext, [](wily::unreal::Host& In, FWilyEntities&) { return In.world.state_hash(); }));
}
