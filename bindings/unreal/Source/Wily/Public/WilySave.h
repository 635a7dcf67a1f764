#pragma once

#include "CoreMinimal.h"
#include "WilySave.generated.h"

/** Which actor an entity of a save was. */
USTRUCT()
struct WILY_API FWilySavedActor
{
	GENERATED_BODY()

	/** Empty if it had none, and so cannot be found again. */
	UPROPERTY(SaveGame)
	FString Name;

	UPROPERTY(SaveGame)
	uint64 Entity = 0;

	UPROPERTY(SaveGame)
	bool bIsPaused = false;

	UPROPERTY(SaveGame)
	bool bIsHidden = false;

	/** It had a Wily Agent with no brain. */
	UPROPERTY(SaveGame)
	bool bIsBrainless = false;
};

/** A whole Wily world. Keep it in a variable of your SaveGame object. */
USTRUCT(BlueprintType)
struct WILY_API FWilySave
{
	GENERATED_BODY()

	UPROPERTY(SaveGame)
	TArray<uint8> Bytes;

	UPROPERTY(SaveGame)
	TArray<FWilySavedActor> Actors;

	/** Keys may still hold the entities of actors that were destroyed, so no number up to this is given out again. */
	UPROPERTY(SaveGame)
	uint64 LastEntity = 0;
};
