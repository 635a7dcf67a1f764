// Stands for: GameFramework/Controller.h GameFramework/Pawn.h GameFramework/PlayerController.h

#pragma once

#include "actor.h"

class AController;

class APawn : public AActor {
    REFLECTED(APawn, AActor)
    AController* GetController() const { return controller.Get(); }
    void GetActorEyesViewPoint(FVector& eyes, FRotator&) const override { eyes = location + FVector(0, 0, 64); }

    TWeakObjectPtr<AController> controller;
};

/// It stays where it was spawned, wherever its pawn goes.
class AController : public AActor {
    REFLECTED(AController, AActor)
    APawn* GetPawn() const { return pawn.Get(); }
    void Possess(APawn* next) {
        UnPossess();
        pawn = next;
        next->controller = this;
    }
    void UnPossess() {
        if (GetPawn()) GetPawn()->controller = nullptr;
        pawn = nullptr;
    }

    TWeakObjectPtr<APawn> pawn;
};

class APlayerController : public AController {
    REFLECTED(APlayerController, AController)
    void GetPlayerViewPoint(FVector& point, FRotator&) const { point = location; }
};
