#pragma once

#include "CoreMinimal.h"
#include "UObject/Object.h"
#include "WilyTypes.h"
#include "WilyAction.generated.h"

class AAIController;
class UWilyAgentComponent;

/** How the game performs one action. Each run gets a new object, whose Delays and timers end with it. */
UCLASS(Abstract, Blueprintable)
class WILY_API UWilyAction : public UObject
{
	GENERATED_BODY()

public:
	/** With `track: true`, its arguments are the latest. */
	UPROPERTY(BlueprintReadOnly, Category = "Wily")
	FWilyCall Call;

	/** Call Finish here or later. */
	UFUNCTION(BlueprintNativeEvent, Category = "Wily")
	void Start();

	/** It has new arguments. */
	UFUNCTION(BlueprintNativeEvent, Category = "Wily")
	void Update();

	/** Once in each later frame, before the agents think. */
	UFUNCTION(BlueprintNativeEvent, Category = "Wily")
	void Tick(float DeltaSeconds);

	/** Once for each Start, however the run ends. */
	UFUNCTION(BlueprintNativeEvent, Category = "Wily")
	void Stop(EWilyStopReason Reason);

	/** For a `slow_stop`: asked after Stop and then once a frame. The next action waits until it is true. */
	UFUNCTION(BlueprintNativeEvent, Category = "Wily")
	bool HasWoundDown();

	/** Make the action's effects true first. It does nothing once the run is over. */
	UFUNCTION(BlueprintCallable, Category = "Wily")
	void Finish(bool bSucceeded);

	UFUNCTION(BlueprintPure, Category = "Wily")
	FWilyValue GetArgument(const FString& Name) const { return UWilyValues::FindField(Call.Arguments, Name); }

	UFUNCTION(BlueprintPure, Category = "Wily")
	UWilyAgentComponent* GetAgent() const;

	UFUNCTION(BlueprintPure, Category = "Wily")
	AActor* GetAvatar() const;

	/** The agent's owner, or its pawn's controller. Null if that is no AI controller. */
	UFUNCTION(BlueprintPure, Category = "Wily")
	AAIController* GetAIController() const;

	/** Lets a Blueprint subclass use the nodes that need a world. */
	virtual UWorld* GetWorld() const override;
};
