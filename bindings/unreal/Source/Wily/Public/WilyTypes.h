// What Blueprint passes and is given. Every name is a string in an array: Wily tells cases apart, and neither FName
// nor a map of strings does.

#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "WilyTypes.generated.h"

/** In the order of WILY_TYPE_*. */
UENUM(BlueprintType)
enum class EWilyType : uint8
{
	Unset, Bool, Int, Float, Enum, Entity, Vector
};

/** In the order of WILY_STOP_*, whose comments say what each means. */
UENUM(BlueprintType)
enum class EWilyStopReason : uint8
{
	Finished, While, Timeout, Takeover, Outscored, Vetoed, GoalDropped, NewPlan, NoPlan, GoalMet, UnsetArgument,
	MainEnded, Disabled, BrainChanged, Reloaded, Despawned, ClaimLost, Transition, ParallelEnded
};

/** In the order of WILY_HOLDING_*. */
UENUM(BlueprintType)
enum class EWilyHoldingState : uint8
{
	Held, Lingering, Resting
};

/** What a key, an argument or a field holds. Type says which member counts. */
USTRUCT(BlueprintType)
struct WILY_API FWilyValue
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	EWilyType Type = EWilyType::Unset;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	bool bIsTrue = false;

	/** An int, an enum's index, or the id of an entity that is no actor. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int32 Integer = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	float Number = 0.0f;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FString EnumName;

	/** Null if it has been destroyed. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TObjectPtr<AActor> Actor = nullptr;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FVector Vector = FVector::ZeroVector;
};

/** An argument of an action or a question, or a field of a candidate. */
USTRUCT(BlueprintType)
struct WILY_API FWilyField
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FString Name;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FWilyValue Value;
};

/** One run of an action. */
USTRUCT(BlueprintType)
struct WILY_API FWilyCall
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	int64 Ticket = 0;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FString Action;

	/** In the order declared. FindField finds one by its name. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TArray<FWilyField> Arguments;

	/** Counts once it has been stopped. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	EWilyStopReason StopReason = EWilyStopReason::Finished;
};

/** A request for an asked key, or a question. Keep it for as long as the answer takes. */
USTRUCT(BlueprintType)
struct WILY_API FWilyQuery
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FString Key;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TArray<FWilyField> Arguments;

	UPROPERTY()
	uint64 Id = 0;

	UPROPERTY()
	int64 Era = 0;
};

/** One entry of a list. */
USTRUCT(BlueprintType)
struct WILY_API FWilyCandidate
{
	GENERATED_BODY()

	/** An actor, or an id. */
	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FWilyValue Entity;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FVector Position = FVector::ZeroVector;

	/** In any order. Those that are left out have their starting values. */
	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	TArray<FWilyField> Fields;
};

/** Something that can be claimed. */
USTRUCT(BlueprintType)
struct WILY_API FWilyClaim
{
	GENERATED_BODY()

	/** Empty to claim an entity itself. */
	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FString Slot;

	/** An actor, an id or a point. Unset is one of the slot's own places. */
	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FWilyValue Target;

	/** For a slot of group scope. Zero is the holder's own. */
	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	int32 Group = 0;
};

/** One place that is not free. */
USTRUCT(BlueprintType)
struct WILY_API FWilyHolding
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FWilyClaim Claim;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TObjectPtr<AActor> Holder = nullptr;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	EWilyHoldingState State = EWilyHoldingState::Held;

	/** Of a linger or a rest. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	float SecondsLeft = 0.0f;
};

/** Something that an agent senses or remembers. */
USTRUCT(BlueprintType)
struct WILY_API FWilyPerceived
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	TObjectPtr<AActor> Actor = nullptr;

	/** The sense with the freshest report of it. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FString Sense;

	/** Where it was last known to be. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FVector Position = FVector::ZeroVector;

	/** Seconds since it was lost, heard or felt. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	float Age = 0.0f;

	/** A noise's loudness as heard, the damage taken, or else 1. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	float Strength = 0.0f;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	bool bIsSensed = false;

	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	bool bIsVisible = false;
};

/** Makes values. Blueprint puts in most of these by itself, when a pin is wired to a value's. */
UCLASS()
class WILY_API UWilyValues : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	UFUNCTION(BlueprintPure, Category = "Wily|Values", meta = (BlueprintAutocast))
	static FWilyValue FromBool(bool bValue);

	UFUNCTION(BlueprintPure, Category = "Wily|Values", meta = (BlueprintAutocast))
	static FWilyValue FromInt(int32 Value);

	UFUNCTION(BlueprintPure, Category = "Wily|Values", meta = (BlueprintAutocast))
	static FWilyValue FromFloat(double Value);

	UFUNCTION(BlueprintPure, Category = "Wily|Values", meta = (BlueprintAutocast))
	static FWilyValue FromVector(FVector Value);

	/** Unset for no actor. */
	UFUNCTION(BlueprintPure, Category = "Wily|Values", meta = (BlueprintAutocast))
	static FWilyValue FromActor(AActor* Value);

	/** One of an enum's values, as the asset spells it. */
	UFUNCTION(BlueprintPure, Category = "Wily|Values")
	static FWilyValue FromEnum(const FString& Value);

	/** An entity that is no actor, such as a job or a cover point, by any number of your own but zero. */
	UFUNCTION(BlueprintPure, Category = "Wily|Values")
	static FWilyValue FromId(int32 Id);

	/** Unset, with an error in the log, if there is none of that name. */
	UFUNCTION(BlueprintPure, Category = "Wily|Values")
	static FWilyValue FindField(const TArray<FWilyField>& Fields, const FString& Name);
};
