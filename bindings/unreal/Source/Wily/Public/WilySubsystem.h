#pragma once

#include <set>

#include "CoreMinimal.h"
#include "Subsystems/WorldSubsystem.h"
#include "WilyEntities.h"
#include "WilyLevelOutlines.h"
#include "WilySubsystem.generated.h"

class UWilyBlackboardComponent;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FWilyRestoredSignature, bool, bSucceeded);

/** One Wily world for each game world, made from the assets under Content/Wily. */
UCLASS()
class WILY_API UWilySubsystem : public UTickableWorldSubsystem
{
	GENERATED_BODY()

public:
	/** Reads the files again in the next frame, under the running agents. With a mistake in them, the old ones run on. */
	UFUNCTION(BlueprintCallable, Category = "Wily")
	void ReloadAssets() { bWantsReload = true; }

	/** What a save calls an actor that was spawned. One that was placed in a level needs no name. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Saves")
	void SetSaveName(AActor* Actor, const FString& Name) { Entities.SetSaveName(Actor, Name); }

	UFUNCTION(BlueprintCallable, Category = "Wily|Saves")
	bool SaveWorld(FWilySave& Saved);

	/** Replaces the world in the next frame of play. Spawn and name the actors before then. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Saves")
	void RestoreWorld(const FWilySave& Saved) { PendingRestore = Saved; }

	/** If it failed, the log says why and the world is as it was. */
	UPROPERTY(BlueprintAssignable, Category = "Wily|Saves")
	FWilyRestoredSignature OnRestored;

	/** Null outside a game, and once its world is being torn down. */
	static UWilySubsystem* Find(const UObject* WorldContext);

	/** Null until assets have loaded. */
	wily::unreal::Host* GetHost() { return LoadedHost ? &*LoadedHost : nullptr; }
	/** The same, for a call that cannot wait. That there is none is reported. */
	wily::unreal::Host* RequireHost();
	FWilyEntities& GetEntities() { return Entities; }
	wily::unreal::LevelMap& GetLevelMap() { return Outlines.Map; }

	/** Logs an error, but the same one at most once in ten seconds. */
	void Report(const std::string& Message);

	template <class T>
	bool Succeeded(const wily::Result<T>& Result)
	{
		if (!Result.ok())
		{
			Report(Result.error().message);
		}
		return Result.ok();
	}

	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;
	virtual void OnWorldBeginPlay(UWorld& InWorld) override;
	virtual void Tick(float DeltaTime) override;
	virtual bool IsTickableWhenPaused() const override { return true; }
	virtual TStatId GetStatId() const override;

protected:
	virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
	friend class UWilyBlackboardComponent;
	friend class UWilyDebugLibrary;

	void LoadAssets();
	void CreateHost(wily::LibraryView Library);
	void ApplyRestore(const FWilySave& Saved);
	void OnLevelAdded(ULevel* Level, UWorld* InWorld);
	void OnLevelRemoved(ULevel* Level, UWorld* InWorld);
	void UpdateDebugger();
	void ForEachComponent(void (*Visit)(UWilyBlackboardComponent&));

	std::optional<wily::unreal::Host> LoadedHost;
	FWilyEntities Entities;
	FWilyLevelOutlines Outlines;
	TArray<TWeakObjectPtr<UWilyBlackboardComponent>> Components;

	/** A reload and a restore wait for the next tick, since they may be asked for from inside this one. */
	bool bWantsReload = false;
	std::optional<FWilySave> PendingRestore;
	bool bHasStartedDebugging = false;
	bool bIsChannelOpen = false;
	bool bIsClosed = false;

	std::set<std::string> Reported;
	float ReportedAge = 0.0f;
};
