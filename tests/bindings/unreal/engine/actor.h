// Stands for: Components/ActorComponent.h GameFramework/Actor.h

#pragma once

#include "object.h"

class AActor;
class ULevel;

namespace EEndPlayReason {
enum Type { Destroyed, RemovedFromWorld };
}

class UActorComponent : public UObject {
    REFLECTED(UActorComponent, UObject)
    AActor* GetOwner() const;
    bool IsActive() const { return is_active; }
    virtual void Activate(bool = false) { is_active = true; }
    virtual void Deactivate() { is_active = false; }
    virtual void BeginPlay() {}
    virtual void EndPlay(const EEndPlayReason::Type) {}
    virtual void OnComponentDestroyed(bool) {}
    virtual void TickComponent() {}

    bool bAutoActivate = false;
    bool is_active = false;
};

class AActor : public UObject {
    REFLECTED(AActor, UObject)
    bool HasAuthority() const;
    ULevel* GetLevel() const;
    FString GetActorNameOrLabel() const { return label.IsEmpty() ? name : label; }
    bool IsNetStartupActor() const { return is_placed; }
    FVector GetActorLocation() const { return location; }
    FVector GetActorForwardVector() const { return forward; }
    virtual void GetActorEyesViewPoint(FVector& eyes, FRotator&) const { eyes = location; }
    template <class T>
    void GetComponents(TArray<T*>& found) const {
        for (UActorComponent* each : components) {
            if (T* wanted = Cast<T>(each)) found.Add(wanted);
        }
    }
    void Destroy();

    /// Activates the components, and then begins their play.
    void begin_play();
    void end_play(EEndPlayReason::Type reason);

    FVector location, forward{1, 0, 0};
    FString label;
    /// Null is the persistent level.
    ULevel* streamed_level = nullptr;
    std::vector<UActorComponent*> components;
    bool has_begun_play = false, is_placed = false;
};
