// A save knows actors by name, since the numbers of entities depend on the order in which they were met.

#include <set>

#include "Engine/World.h"
#include "EngineUtils.h"
#include "WilyConversions.h"
#include "WilyEntities.h"

void FWilyEntities::SetSaveName(const AActor* Actor, const FString& Name)
{
	if (const WilyEntity Entity = Of(Actor))
	{
		Entries[Entity].SaveName = WilyConvert::ToWily(Name);
	}
}

wily::Result<std::map<std::string, AActor*>> FWilyEntities::FindNamedActors(UWorld& World) const
{
	std::map<std::string, AActor*> Named;
	for (TActorIterator<AActor> It(&World); It; ++It)
	{
		const WilyEntity* Entity = Numbers.Find(FObjectKey(*It));
		std::string Name = Entity ? Entries.find(*Entity)->second.SaveName : std::string();
		// The path of a spawned actor may be another's in the next run. One that was placed since the level was last
		// loaded in the editor lacks the flag.
		if (Name.empty() && (It->HasAnyFlags(RF_WasLoaded) || It->IsNetStartupActor()))
		{
			Name = WilyConvert::ToWily(UWorld::RemovePIEPrefix(It->GetPathName()));
		}
		if (!Name.empty() && !Named.emplace(Name, *It).second)
		{
			return wily::Error{WILY_ERROR_REFUSED, "Two actors have the save name `" + Name + "`"};
		}
	}
	return Named;
}

wily::Result<FWilySave> FWilyEntities::Save(wily::unreal::Host& Host, UWorld& World) const
{
	if (World.bIsTearingDown)
	{
		return wily::Error{WILY_ERROR_REFUSED, "Save before you leave the map: by EndPlay its agents are leaving"};
	}
	const auto Named = FindNamedActors(World);
	if (!Named)
	{
		return Named.error();
	}
	const auto Bytes = Host.world.save();
	if (!Bytes)
	{
		return Bytes.error();
	}
	std::map<const AActor*, std::string> Names;
	for (const auto& [Name, Actor] : Named.value())
	{
		Names[Actor] = Name;
	}

	FWilySave Saved;
	Saved.Bytes = WilyConvert::ToArray(Bytes.value());
	Saved.LastEntity = LastEntity;
	for (const auto& [Entity, Entry] : Entries)
	{
		const AActor* Actor = Entry.Actor.Get();
		const wily::unreal::Standing Its = Host.standing_of(Entity);
		Saved.Actors.Add(FWilySavedActor{WilyConvert::ToUnreal(Names[Actor]), Entity, Its.is_paused, Its.is_hidden, Its.is_brainless});
		UE_CLOG(Actor && Names[Actor].empty(), LogWily, Warning,
			TEXT("%s was spawned and has no save name, so a restore will not find it. Call SetSaveName."), *Actor->GetName());
	}
	return Saved;
}

wily::Result<wily::Losses> FWilyEntities::Restore(wily::unreal::Host& Host, UWorld& World, const FWilySave& Saved)
{
	const auto Named = FindNamedActors(World);
	if (!Named)
	{
		return Named.error();
	}
	const wily::Result<wily::Restored> Restored = Host.world.restore(WilyConvert::ToBytes(Saved.Bytes));
	if (!Restored)
	{
		return Restored.error();
	}

	const std::map<WilyEntity, FEntry> Before = std::exchange(Entries, {});
	Numbers.Reset();
	LastEntity = Saved.LastEntity;
	std::map<WilyEntity, wily::unreal::Standing> Standings;
	for (const FWilySavedActor& Each : Saved.Actors)
	{
		Standings[Each.Entity] = {Each.bIsPaused, Each.bIsHidden, Each.bIsBrainless};
		if (const auto Found = Named->find(WilyConvert::ToWily(Each.Name)); Found != Named->end())
		{
			Add(Each.Entity, {FObjectKey(Found->second), Found->second, {}, false});
		}
	}
	std::map<WilyEntity, WilyEntity> Renumbered;
	std::set<WilyEntity> Embodied;
	for (const auto& [Old, Entry] : Before)
	{
		// A restore leaves the names on the old numbers.
		Host.set_name(Old, {});
		const WilyEntity* Known = Numbers.Find(Entry.Key);
		Renumbered[Old] = Known ? *Known : ++LastEntity;
		Add(Renumbered[Old], {Entry.Key, Entry.Actor, Entry.SaveName, false, false, Entry.bIsHidden});
		if (Host.body_of(Old))
		{
			Embodied.insert(Renumbered[Old]);
		}
	}

	for (const FWilySavedActor& Each : Saved.Actors)
	{
		if (Embodied.count(Each.Entity))
		{
			continue;
		}
		const WilyEntityInfo Info = Host.world.entity_info(Each.Entity).value_or({});
		UE_CLOG(Info.agent != 0, LogWily, Warning, TEXT("The saved agent %s has no actor to return to, and is dropped"),
			*WilyConvert::ToUnreal(Host.world.name(Info.agent).value_or("")));
		if (Info.agent || !ActorOf(Each.Entity))
		{
			Host.forget(Each.Entity);
		}
		else
		{
			Entries[Each.Entity].bIsPlaced = Info.has_pose != 0;
		}
	}
	// Last, since it reaches Blueprint.
	Host.resume(Restored.value(), Renumbered, Standings);
	return Restored->losses;
}
