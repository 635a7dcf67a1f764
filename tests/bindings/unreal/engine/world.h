// Stands for: CollisionQueryParams.h Engine/Level.h Engine/World.h EngineUtils.h TimerManager.h

#pragma once

#include <optional>

#include "actor.h"

enum ENetMode { NM_Standalone, NM_Client };
enum ECollisionChannel { ECC_Visibility, ECC_Pawn };
#define SCENE_QUERY_STAT(name) FName(#name)

struct FCollisionQueryParams {
    FCollisionQueryParams(FName, bool, const AActor* actor) : ignored{actor} {}
    void AddIgnoredActor(const AActor* actor) { ignored.push_back(actor); }
    std::vector<const AActor*> ignored;
};

/// What is due in the next frame, by its object.
struct pending_calls {
    void RemoveActionsForObject(TWeakObjectPtr<UObject> object) { due.erase(object.Get()); }
    void ClearAllTimersForObject(const void* object) { due.erase(object); }
    std::map<const void*, std::function<void()>> due;
};

class ULevel : public UObject {
    REFLECTED(ULevel, UObject)
    TArray<TObjectPtr<AActor>> Actors;
    bool bIsVisible = true;
};

struct FWorldDelegates {
    static inline multicast<ULevel*, UWorld*> LevelAddedToWorld, LevelRemovedFromWorld;
};

class UWorld : public UObject {
    REFLECTED(UWorld, UObject)
    UWorld* GetWorld() const override { return const_cast<UWorld*>(this); }
    template <class T>
    static T* GetSubsystem(const UWorld* world) {
        return world ? Cast<T>(world->subsystem) : nullptr;
    }
    static FString RemovePIEPrefix(const FString& path);
    const TArray<ULevel*>& GetLevels() const;
    bool HasBegunPlay() const { return has_begun_play; }
    bool IsPaused() const { return is_paused; }
    ENetMode GetNetMode() const { return net_mode; }
    /// An actor that stands at either end blocks the line, unless it is ignored.
    bool LineTraceTestByChannel(const FVector& from, const FVector& to, ECollisionChannel,
                                const FCollisionQueryParams& params) const;
    pending_calls& GetLatentActionManager() { return delays; }
    pending_calls& GetTimerManager() { return timers; }
    bool bIsTearingDown = false;

    /// A subsystem is there before any actor.
    void initialize(EWorldType::Type kind, UClass* subsystem_type);
    void begin_play();
    void tick(float seconds);
    /// Seamless travel: the kept actors move to the next world, with no EndPlay and no second BeginPlay.
    void tear_down(UWorld* next = nullptr, const std::vector<AActor*>& kept = {});
    /// A level that has loaded, and is not shown yet.
    ULevel* load_level();
    /// Its actors begin play before it is visible.
    void show(ULevel* level);
    /// Its actors end play, and stay in memory.
    void hide(ULevel* level);

    /// It stands across X.
    struct wall_shape {
        double x, height;
    };
    std::optional<wall_shape> wall;
    /// Those of the visible levels.
    std::vector<AActor*> actors;
    TArray<ULevel*> levels{NewObject<ULevel>(this)};
    UTickableWorldSubsystem* subsystem = nullptr;
    pending_calls delays, timers;
    ENetMode net_mode = NM_Standalone;
    bool has_begun_play = false, is_paused = false;
};

template <class T>
class TActorIterator {
public:
    explicit TActorIterator(const UWorld* world) : actors_(world->actors) {}
    explicit operator bool() const { return at_ < actors_.size(); }
    void operator++() { ++at_; }
    T* operator*() const { return actors_[at_]; }
    T* operator->() const { return actors_[at_]; }

private:
    std::vector<T*> actors_;
    std::size_t at_ = 0;
};
