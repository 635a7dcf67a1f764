#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "WilyTypes.h"
#include "WilyWorldLibrary.generated.h"

/** Caps on one frame. They count work and not time. Zero leaves a cap at its default. */
USTRUCT(BlueprintType)
struct WILY_API FWilyBudget
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 Agents = 0;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 Searches = 0;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 SearchWork = 0;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 WorkPerSearch = 0;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 KeyQueries = 0;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 SightQueries = 0;
};

/** What the last frame did, and what its budget left for later. */
USTRUCT(BlueprintType)
struct WILY_API FWilyStats
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 Agents = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 AgentsWoken = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 AgentsWaiting = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 SearchesWaiting = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 QueriesWaiting = 0;
};

/** The calls that belong to no one agent. Any actor will do in them, with or without a Wily Agent. */
UCLASS()
class WILY_API UWilyWorldLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** It fades in a straight line from Loudness at Position to nothing at Range, in centimetres. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Senses", meta = (DefaultToSelf = "Source"))
	static void ReportNoise(AActor* Source, FVector Position, float Loudness = 1.0f, float Range = 2000.0f);

	UFUNCTION(BlueprintCallable, Category = "Wily|Senses", meta = (DefaultToSelf = "Victim"))
	static void ReportDamage(AActor* Source, AActor* Victim, float Amount);

	/** The points, such as players, from which a profile's `far` bands are measured. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Senses", meta = (WorldContext = "WorldContext"))
	static void SetSenseFocus(const UObject* WorldContext, const TArray<FVector>& Points);

	/** Takes a place if one is free. It is held until it is released, or the holder is destroyed, streams out or loses its agent. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Claims", meta = (DefaultToSelf = "Holder"))
	static bool TakeClaim(AActor* Holder, const FWilyClaim& Claim);

	/** The same, but makes room by evicting the latest holder. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Claims", meta = (DefaultToSelf = "Holder"))
	static bool SeizeClaim(AActor* Holder, const FWilyClaim& Claim);

	/** Returns whether it was held. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Claims", meta = (DefaultToSelf = "Holder"))
	static bool ReleaseClaim(AActor* Holder, const FWilyClaim& Claim);

	UFUNCTION(BlueprintCallable, Category = "Wily|Claims", meta = (WorldContext = "WorldContext"))
	static TArray<FWilyHolding> GetHolders(const UObject* WorldContext, const FWilyClaim& Claim);

	/** Those of one holder, or with none the whole world's. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Claims", meta = (WorldContext = "WorldContext"))
	static TArray<FWilyHolding> GetHoldings(const UObject* WorldContext, AActor* Holder = nullptr);

	UFUNCTION(BlueprintCallable, Category = "Wily|Groups", meta = (WorldContext = "WorldContext"))
	static TArray<AActor*> GetGroupMembers(const UObject* WorldContext, int32 Group);

	/** Takes its members out, and forgets its keys. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Groups", meta = (WorldContext = "WorldContext"))
	static void RemoveGroup(const UObject* WorldContext, int32 Group);

	UFUNCTION(BlueprintCallable, Category = "Wily", meta = (WorldContext = "WorldContext"))
	static void SetBudget(const UObject* WorldContext, const FWilyBudget& Budget);

	UFUNCTION(BlueprintCallable, Category = "Wily", meta = (WorldContext = "WorldContext"))
	static FWilyStats GetStats(const UObject* WorldContext);

	/** Adds Offset to every position that Wily holds, after the world's origin has been rebased. */
	UFUNCTION(BlueprintCallable, Category = "Wily", meta = (WorldContext = "WorldContext"))
	static void ShiftOrigin(const UObject* WorldContext, FVector Offset);

	/** A digest of all that bears on later decisions. */
	UFUNCTION(BlueprintCallable, Category = "Wily", meta = (WorldContext = "WorldContext"))
	static int64 GetStateHash(const UObject* WorldContext);
};
