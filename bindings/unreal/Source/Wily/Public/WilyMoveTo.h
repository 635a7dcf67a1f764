#pragma once

#include <string>

#include "AITypes.h"
#include "CoreMinimal.h"
#include "Navigation/PathFollowingComponent.h"
#include "WilyAction.h"
#include "WilyMoveTo.generated.h"

/** Walks the pawn to a point or an actor, with its AI controller. Subclass it to change these defaults. */
UCLASS()
class WILY_API UWilyMoveTo : public UWilyAction
{
	GENERATED_BODY()

public:
	/** The parameter that says where to. Empty is the first that is a `vec3` or an `entity`. */
	UPROPERTY(EditDefaultsOnly, BlueprintReadWrite, Category = "Wily")
	FString GoalParameter;

	/** In centimetres. A negative one is the path follower's own. */
	UPROPERTY(EditDefaultsOnly, BlueprintReadWrite, Category = "Wily")
	float AcceptanceRadius = -1.0f;

	/** Whether to come as near as it can to a goal that it cannot reach, and call that success. */
	UPROPERTY(EditDefaultsOnly, BlueprintReadWrite, Category = "Wily")
	bool bAllowPartialPath = false;

	virtual void Start_Implementation() override;
	virtual void Update_Implementation() override;
	virtual void Tick_Implementation(float DeltaSeconds) override;
	virtual void Stop_Implementation(EWilyStopReason Reason) override;

private:
	FWilyValue FindGoal() const;
	bool HasLostGoal() const;
	void FailForLackOf(const std::string& Need);
	void RequestMove();
	void OnMoveFinished(FAIRequestID Request, const FPathFollowingResult& Result);

	TWeakObjectPtr<UPathFollowingComponent> Follower;
	FAIRequestID MoveId = FAIRequestID::InvalidRequest;
	TWeakObjectPtr<AActor> GoalActor;
	bool bHadLostGoal = false;
};
