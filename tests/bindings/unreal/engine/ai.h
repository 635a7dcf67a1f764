// Stands for: AIController.h AITypes.h Navigation/PathFollowingComponent.h

#pragma once

#include "pawn.h"

class UNavigationQueryFilter;

struct FAIRequestID {
    uint32 GetID() const { return id; }
    bool IsValid() const { return id != 0; }
    static const FAIRequestID InvalidRequest;
    uint32 id;
};
inline const FAIRequestID FAIRequestID::InvalidRequest{0};

struct FAIMoveRequest {
    FAIMoveRequest(const AActor* goal) : actor(const_cast<AActor*>(goal)) {}
    FAIMoveRequest(const FVector& goal) : point(goal) {}
    void SetAcceptanceRadius(float given) { radius = given; }
    void SetAllowPartialPath(bool given) { allows_partial = given; }
    void SetNavigationFilter(TSubclassOf<UNavigationQueryFilter>) {}

    FVector goal() const { return actor.IsValid() ? actor->GetActorLocation() : point; }
    TWeakObjectPtr<AActor> actor;
    FVector point;
    float radius = -1;
    bool allows_partial = true;
};

struct FPathFollowingResult {
    bool IsSuccess() const { return is_success; }
    bool is_success;
};
namespace FPathFollowingResultFlags {
enum Type { OwnerFinished, NewRequest };
}
namespace EPathFollowingRequestResult {
enum Type { Failed, AlreadyAtGoal, RequestSuccessful };
}
struct FPathFollowingRequestResult {
    FAIRequestID MoveId;
    EPathFollowingRequestResult::Type Code;
};

/// Walks along X, a metre in each frame. Nothing below the floor can be reached.
class UPathFollowingComponent : public UActorComponent {
    REFLECTED(UPathFollowingComponent, UActorComponent)
    void AbortMove(const UObject&, FPathFollowingResultFlags::Type, FAIRequestID which) {
        if (which.id == current.id) end(false);
    }
    void TickComponent() override;
    multicast<FAIRequestID, const FPathFollowingResult&> OnRequestFinished;

    void end(bool is_success);
    FAIRequestID current = FAIRequestID::InvalidRequest;
    FAIMoveRequest request{FVector()};
};

class AAIController : public AController {
    REFLECTED(AAIController, AController)
    AAIController() { components.push_back(follower); }
    UPathFollowingComponent* GetPathFollowingComponent() const { return follower; }
    TSubclassOf<UNavigationQueryFilter> GetDefaultNavigationFilterClass() const { return {}; }
    /// The last move is aborted, and one that cannot begin is finished, before this returns.
    FPathFollowingRequestResult MoveTo(const FAIMoveRequest& request);

    UPathFollowingComponent* follower = NewObject<UPathFollowingComponent>(this);
};
