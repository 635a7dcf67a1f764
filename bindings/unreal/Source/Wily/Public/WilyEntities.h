#pragma once

#include <map>

#include "CoreMinimal.h"
#include "Plain/WilyHost.h"
#include "UObject/ObjectKey.h"
#include "UObject/WeakObjectPtrTemplates.h"
#include "WilySave.h"
#include "WilyTypes.h"

class ULevel;
class UWorld;

/** Which actor each entity of one world is, and so the conversion of values. */
class WILY_API FWilyEntities
{
public:
	/** Any actor gets a number when it is first named. A controller stands for its pawn, and no actor is zero. */
	WilyEntity Of(const AActor* Actor);
	/** The same, but zero for an actor that has no number yet. */
	WilyEntity Find(const AActor* Actor) const;
	/** Of an actor or an id. Zero for any other value. */
	WilyEntity Of(const FWilyValue& Value);
	/** Null once it has been destroyed. */
	AActor* ActorOf(WilyEntity Entity) const;

	wily::unreal::Datum ToWily(const FWilyValue& Value);
	std::vector<wily::unreal::Field> ToWily(const TArray<FWilyField>& Fields);
	FWilyValue ToUnreal(const wily::unreal::Datum& Datum) const;
	TArray<FWilyField> ToUnreal(const std::vector<wily::unreal::Field>& Fields) const;

	/** From now on gives the actor a pose, so that it can be sensed, even if it has no Wily Agent. */
	wily::Result<> Place(wily::unreal::Host& Host, WilyEntity Entity);
	/** Moves the actors that were placed, and forgets those that have been destroyed. */
	wily::Result<> Update(wily::unreal::Host& Host);

	/** The actors of a level that has left the world live on, but hold no claims and are not sensed. */
	void HideLevel(wily::unreal::Host* Host, const ULevel& Level);
	void ShowLevel(const ULevel& Level);
	bool IsHidden(WilyEntity Entity) const;

	// Names for the debugger, in WilyEntityNames.cpp. An entity has one until its actor is collected.

	/** The name that the game has chosen, or else the actor's label, or else its name. */
	static std::string NameOf(const AActor& Actor);
	/** An empty name is no choice. This gives the actor no number, so that it changes no decision. */
	void ChooseName(const AActor& Actor, const FString& Name);
	/** Names the entities that are new, or have been renamed. */
	void GiveNames(wily::unreal::Host& Host);

	// Saves, in WilySaves.cpp.

	void SetSaveName(const AActor* Actor, const FString& Name);
	wily::Result<FWilySave> Save(wily::unreal::Host& Host, UWorld& World) const;
	/** Actors take the numbers that they had in the save. A refusal changes nothing. */
	wily::Result<wily::Losses> Restore(wily::unreal::Host& Host, UWorld& World, const FWilySave& Saved);

private:
	struct FEntry
	{
		FObjectKey Key;
		TWeakObjectPtr<AActor> Actor;
		std::string SaveName;
		bool bIsPlaced = false;
		bool bIsForgotten = false;
		bool bIsHidden = false;
	};

	/** The entities of ids lie above those of actors. */
	static constexpr WilyEntity FirstId = WilyEntity{1} << 40;

	static const AActor* AvatarOf(const AActor* Actor);
	void Add(WilyEntity Entity, const FEntry& Entry);
	wily::Result<std::map<std::string, AActor*>> FindNamedActors(UWorld& World) const;

	std::map<WilyEntity, FEntry> Entries;
	TMap<FObjectKey, WilyEntity> Numbers;
	std::vector<WilyEntity> Unnamed;
	WilyEntity LastEntity = 0;
};
