#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "WilyMapLibrary.generated.h"

class AActor;

/** A straight line on the viewer's map. */
USTRUCT(BlueprintType)
struct WILY_API FWilyLine
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FVector From = FVector::ZeroVector;

	UPROPERTY(BlueprintReadWrite, Category = "Wily")
	FVector To = FVector::ZeroVector;
};

/** What the viewer's map shows, beyond what the plugin gives it. No decision depends on it. */
UCLASS()
class WILY_API UWilyMapLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** In place of the actor's label, which an empty name brings back. An agent keeps the name that it began with. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (DefaultToSelf = "Actor"))
	static void SetEntityName(AActor* Actor, const FString& Name);

	/** Replaces the lines of one part of the map, which you name. No lines take the part away. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static void SetLevelLines(const UObject* WorldContext, const FString& Part, const TArray<FWilyLine>& Lines);
};
