// How the stand-in engine behaves.

#include <fnmatch.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <utility>

#include "ai.h"
#include "platform.h"
#include "world.h"

void collect_garbage() {
    std::vector<UObject*> gone;
    for (const auto& [serial, object] : all_objects) {
        for (const UObject* at = object; at; at = at->outer) object->is_unreachable |= at->is_garbage;
        if (object->is_unreachable) gone.push_back(object);
    }
    for (UObject* object : gone) object->BeginDestroy();
    for (UObject* object : gone) delete object;
}

// Actors.

AActor* UActorComponent::GetOwner() const { return Cast<AActor>(outer); }
ULevel* AActor::GetLevel() const { return streamed_level ? streamed_level : GetWorld()->levels[0]; }
bool AActor::HasAuthority() const { return GetWorld()->net_mode != NM_Client; }

void AActor::begin_play() {
    if (std::exchange(has_begun_play, true)) return;
    for (UActorComponent* each : components) {
        if (each->bAutoActivate) each->Activate();
    }
    for (UActorComponent* each : components) each->BeginPlay();
}

void AActor::end_play(EEndPlayReason::Type reason) {
    if (!std::exchange(has_begun_play, false)) return;
    for (UActorComponent* each : components) each->EndPlay(reason);
}

void AActor::Destroy() {
    end_play(EEndPlayReason::Destroyed);
    for (UActorComponent* each : components) {
        each->OnComponentDestroyed(true);
        each->is_garbage = true;
    }
    std::vector<AActor*>& all = GetWorld()->actors;
    all.erase(std::remove(all.begin(), all.end(), this), all.end());
    is_garbage = true;
}

// Moving.

static bool is_at_goal(const APawn& pawn, const FAIMoveRequest& request) {
    return std::abs(request.goal().X - pawn.location.X) <= std::max(request.radius, 0.0f);
}

void UPathFollowingComponent::end(bool is_success) {
    if (current.IsValid()) OnRequestFinished.Broadcast(std::exchange(current, {}), {is_success});
}

void UPathFollowingComponent::TickComponent() {
    APawn* pawn = Cast<AController>(GetOwner())->GetPawn();
    if (!current.IsValid() || !pawn) return end(false);
    pawn->location.X += std::clamp(request.goal().X - pawn->location.X, -100.0, 100.0);
    if (is_at_goal(*pawn, request)) end(true);
}

FPathFollowingRequestResult AAIController::MoveTo(const FAIMoveRequest& request) {
    static uint32 last_id = 0;
    follower->end(false);
    const FAIRequestID id = follower->current = {++last_id};
    follower->request = request;
    const bool has_path = GetPawn() && (request.goal().Z >= 0 || request.allows_partial);
    if (has_path && !is_at_goal(*GetPawn(), request)) return {id, EPathFollowingRequestResult::RequestSuccessful};
    follower->end(has_path);
    return {id, has_path ? EPathFollowingRequestResult::AlreadyAtGoal : EPathFollowingRequestResult::Failed};
}

// Worlds.

void UWorld::initialize(EWorldType::Type kind, UClass* subsystem_type) {
    auto* made = NewObject<UTickableWorldSubsystem>(this, subsystem_type);
    if (!made->DoesSupportWorldType(kind)) return;
    FSubsystemCollectionBase collection;
    subsystem = made;
    subsystem->Initialize(collection);
}

void UWorld::begin_play() {
    if (subsystem) subsystem->OnWorldBeginPlay(*this);
    has_begun_play = true;
    for (AActor* actor : std::vector(actors)) actor->begin_play();
}

void UWorld::tick(float seconds) {
    if (!is_paused) {
        for (AActor* actor : std::vector(actors)) {
            for (UActorComponent* each : actor->components) each->TickComponent();
        }
        for (pending_calls* calls : {&delays, &timers}) {
            for (const auto& each : std::exchange(calls->due, {})) each.second();
        }
    }
    if (subsystem && (!is_paused || subsystem->IsTickableWhenPaused())) subsystem->Tick(seconds);
    collect_garbage();
}

void UWorld::tear_down(UWorld* next, const std::vector<AActor*>& kept) {
    bIsTearingDown = true;
    FWorldDelegates::LevelRemovedFromWorld.Broadcast(nullptr, this);
    for (AActor* actor : kept) {
        actor->outer = next;
        next->actors.push_back(actor);
    }
    for (AActor* actor : std::vector(actors)) {
        if (actor->outer == this) actor->end_play(EEndPlayReason::RemovedFromWorld);
    }
    if (subsystem) subsystem->Deinitialize();
    is_garbage = true;
    collect_garbage();
}

const TArray<ULevel*>& UWorld::GetLevels() const {
    for (ULevel* level : levels) {
        // As in the engine, the list has gaps.
        if (level->bIsVisible) level->Actors = {nullptr};
    }
    for (AActor* actor : actors) actor->GetLevel()->Actors.Add(actor);
    return levels;
}

ULevel* UWorld::load_level() {
    ULevel* level = NewObject<ULevel>(this);
    level->bIsVisible = false;
    levels.Add(level);
    return level;
}

void UWorld::show(ULevel* level) {
    for (AActor* actor : level->Actors) {
        if (!actor) continue;
        actors.push_back(actor);
        if (has_begun_play) actor->begin_play();
    }
    level->bIsVisible = true;
    FWorldDelegates::LevelAddedToWorld.Broadcast(level, this);
}

void UWorld::hide(ULevel* level) {
    GetLevels();
    level->bIsVisible = false;
    for (AActor* actor : level->Actors) {
        if (!actor) continue;
        actor->end_play(EEndPlayReason::RemovedFromWorld);
        actors.erase(std::find(actors.begin(), actors.end(), actor));
    }
    FWorldDelegates::LevelRemovedFromWorld.Broadcast(level, this);
}

FString UWorld::RemovePIEPrefix(const FString& path) {
    const std::string prefix = "UEDPIE_0_";
    return narrow(*path).rfind(prefix, 0) == 0 ? *path + prefix.size() : *path;
}

bool UWorld::LineTraceTestByChannel(const FVector& from, const FVector& to, ECollisionChannel,
                                    const FCollisionQueryParams& params) const {
    for (const AActor* actor : actors) {
        const auto is_at = [&](const FVector& end) { return end.X == actor->location.X && end.Y == actor->location.Y; };
        const bool is_ignored = std::count(params.ignored.begin(), params.ignored.end(), actor) > 0;
        if (!is_ignored && !Cast<AController>(actor) && (is_at(from) || is_at(to))) return true;
    }
    if (!wall || (from.X < wall->x) == (to.X < wall->x)) return false;
    return from.Z + (to.Z - from.Z) * (wall->x - from.X) / (to.X - from.X) < wall->height;
}

// Files.

void IFileManager::FindFilesRecursive(TArray<FString>& found, const TCHAR* folder, const TCHAR* pattern, bool, bool) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(narrow(folder), absent)) {
        const bool matches = fnmatch(narrow(pattern).c_str(), entry.path().filename().c_str(), 0) == 0;
        if (matches && entry.is_regular_file()) found.Add(entry.path().c_str());
    }
}

bool IFileManager::MakeDirectory(const TCHAR* path, bool) { return std::filesystem::create_directories(narrow(path)); }

bool FFileHelper::LoadFileToArray(TArray<uint8>& bytes, const TCHAR* path) {
    std::ifstream file(narrow(path), std::ios::binary);
    for (char byte = 0; file.get(byte);) bytes.Add(static_cast<uint8>(byte));
    return file.is_open();
}

bool FFileHelper::SaveArrayToFile(const TArray<uint8>& bytes, const TCHAR* path) {
    std::ofstream file(narrow(path), std::ios::binary);
    return file.write(reinterpret_cast<const char*>(bytes.GetData()), bytes.Num()).good();
}
