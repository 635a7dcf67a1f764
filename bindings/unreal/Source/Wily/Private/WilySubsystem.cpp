#include "WilySubsystem.h"

#include "Async/ParallelFor.h"
#include "Async/TaskGraphInterfaces.h"
#include "Engine/World.h"
#include "EngineUtils.h"
#include "WilyAssets.h"
#include "WilyBlackboardComponent.h"
#include "WilyConversions.h"
#include "WilyDebugLibrary.h"
#include "WilySettings.h"

namespace WilyWorkerHooks
{
	static void* Enqueue(void*, WilyTask Task, void* TaskContext, uint32_t Count)
	{
		ParallelFor(static_cast<int32>(Count), [=](int32 Index) { Task(TaskContext, static_cast<uint32_t>(Index)); });
		return nullptr;
	}

	/** ParallelFor has waited already. */
	static void Finish(void*, void*) {}
}

UWilySubsystem* UWilySubsystem::Find(const UObject* WorldContext)
{
	UWilySubsystem* Found = WorldContext ? UWorld::GetSubsystem<UWilySubsystem>(WorldContext->GetWorld()) : nullptr;
	return Found && !Found->bIsClosed ? Found : nullptr;
}

bool UWilySubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void UWilySubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	bIsClosed = false;
	FWorldDelegates::LevelAddedToWorld.AddUObject(this, &UWilySubsystem::OnLevelAdded);
	FWorldDelegates::LevelRemovedFromWorld.AddUObject(this, &UWilySubsystem::OnLevelRemoved);
	LoadAssets();
}

void UWilySubsystem::OnWorldBeginPlay(UWorld& InWorld)
{
	Super::OnWorldBeginPlay(InWorld);
	// Actors that seamless travel has kept get no second BeginPlay.
	for (TActorIterator<AActor> It(&InWorld); It; ++It)
	{
		TArray<UWilyBlackboardComponent*> Found;
		It->GetComponents(Found);
		for (UWilyBlackboardComponent* Component : Found)
		{
			if (Component->bIsInPlay)
			{
				Component->Sync();
			}
		}
	}
}

void UWilySubsystem::Deinitialize()
{
	// Nor do they get an EndPlay.
	bIsClosed = true;
	ForEachComponent([](UWilyBlackboardComponent& Component) { Component.ChangeHome(nullptr); });
	FWorldDelegates::LevelAddedToWorld.RemoveAll(this);
	FWorldDelegates::LevelRemovedFromWorld.RemoveAll(this);
	LoadedHost.reset();
	Super::Deinitialize();
}

void UWilySubsystem::Tick(float DeltaTime)
{
	Super::Tick(DeltaTime);
	ReportedAge += DeltaTime;
	if (ReportedAge >= 10.0f || bWantsReload)
	{
		Reported.clear();
		ReportedAge = 0.0f;
	}
	if (std::exchange(bWantsReload, false))
	{
		LoadAssets();
	}
	ForEachComponent([](UWilyBlackboardComponent& Component) { Component.Sync(); });
	if (!GetWorld()->HasBegunPlay())
	{
		return;
	}
	if (PendingRestore)
	{
		ApplyRestore(*std::exchange(PendingRestore, std::nullopt));
	}
	if (!LoadedHost)
	{
		return;
	}
	if (!std::exchange(bHasStartedDebugging, true))
	{
		UWilyDebugLibrary::StartFromSettings(this);
	}
	Entities.GiveNames(*LoadedHost);
	if (!GetWorld()->IsPaused())
	{
		Succeeded(Entities.Update(*LoadedHost));
		LoadedHost->tick(DeltaTime);
	}
	if (wily::Debugger::is_supported())
	{
		UpdateDebugger();
	}
}

void UWilySubsystem::UpdateDebugger()
{
	wily::Debugger Debugger(LoadedHost->world);
	if (GetDefault<UWilySettings>()->bOutlineLevels && (bIsChannelOpen || Debugger.is_recording().value_or(false)))
	{
		Succeeded(Outlines.Update(LoadedHost->world, *GetWorld()));
	}
	Succeeded(Debugger.update());
}

void UWilySubsystem::OnLevelAdded(ULevel* Level, UWorld* InWorld)
{
	if (Level && InWorld == GetWorld())
	{
		Entities.ShowLevel(*Level);
		Outlines.NoteNewLevel();
	}
}

void UWilySubsystem::OnLevelRemoved(ULevel* Level, UWorld* InWorld)
{
	// No level means all of them, as the map is left.
	if (!Level || InWorld != GetWorld())
	{
		return;
	}
	Entities.HideLevel(GetHost(), *Level);
	if (LoadedHost)
	{
		Succeeded(Outlines.Remove(LoadedHost->world, *Level));
	}
}

TStatId UWilySubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UWilySubsystem, STATGROUP_Tickables);
}

void UWilySubsystem::ForEachComponent(void (*Visit)(UWilyBlackboardComponent&))
{
	// A copy, since a visit may reach Blueprint, which may spawn and destroy.
	const TArray<TWeakObjectPtr<UWilyBlackboardComponent>> Roll = Components;
	for (const TWeakObjectPtr<UWilyBlackboardComponent>& Each : Roll)
	{
		if (UWilyBlackboardComponent* Component = Each.Get(true))
		{
			Visit(*Component);
		}
	}
}

void UWilySubsystem::LoadAssets()
{
	const wily::Result<wily::Library> Library = WilyAssets::Load();
	if (!LoadedHost)
	{
		if (Library)
		{
			CreateHost(Library.value());
		}
		return;
	}
	const wily::Result<wily::Losses> Losses = Library ? LoadedHost->reload(Library.value()) : Library.error();
	if (Library && WilyConvert::LogFailure(Losses))
	{
		WilyAssets::LogLosses(Losses.value());
	}
	else if (wily::Debugger::is_supported())
	{
		Succeeded(wily::Debugger(LoadedHost->world).report_refused_reload(Losses.error().message));
	}
}

void UWilySubsystem::CreateHost(wily::LibraryView Library)
{
	const UWilySettings* Settings = GetDefault<UWilySettings>();
	wily::WorldSettings Units;
	Units.up_axis = WILY_AXIS_Z;
	Units.units_per_metre = 100.0f;
	Units.seed = static_cast<uint64>(Settings->Seed);
	wily::Result<wily::World> Made = wily::World::create(Library, Units);
	if (!WilyConvert::LogFailure(Made))
	{
		return;
	}
	if (WilyWorkers Workers{}; Settings->bUseWorkerThreads && wily_workers_init(&Workers, sizeof(Workers)) == WILY_OK)
	{
		Workers.enqueue = WilyWorkerHooks::Enqueue;
		Workers.finish = WilyWorkerHooks::Finish;
		Workers.count = static_cast<uint32_t>(FTaskGraphInterface::Get().GetNumWorkerThreads() + 1);
		WilyConvert::LogFailure(Made->set_workers(Workers));
	}
	LoadedHost.emplace(std::move(Made).value(), [this](const std::string& Message) { Report(Message); });
}

bool UWilySubsystem::SaveWorld(FWilySave& Saved)
{
	// Until a restore has been applied, it is what the world is about to be.
	if (PendingRestore)
	{
		Saved = *PendingRestore;
		return true;
	}
	if (!RequireHost())
	{
		return false;
	}
	const wily::Result<FWilySave> Made = Entities.Save(*LoadedHost, *GetWorld());
	Saved = Made.value_or(Saved);
	return WilyConvert::LogFailure(Made);
}

void UWilySubsystem::ApplyRestore(const FWilySave& Saved)
{
	const wily::Result<wily::Losses> Losses = LoadedHost
		? Entities.Restore(*LoadedHost, *GetWorld(), Saved)
		: wily::Error{WILY_ERROR_REFUSED, "The save cannot be restored, since no assets have loaded"};
	if (WilyConvert::LogFailure(Losses))
	{
		WilyAssets::LogLosses(Losses.value());
		// Calls that are still waiting name entities by the numbers that they had before.
		ForEachComponent([](UWilyBlackboardComponent& Component) { Component.Backlog.clear(); });
	}
	OnRestored.Broadcast(Losses.ok());
}

wily::unreal::Host* UWilySubsystem::RequireHost()
{
	if (!LoadedHost)
	{
		Report("There is no Wily world, since no assets have loaded from Content/" + WilyConvert::ToWily(GetDefault<UWilySettings>()->AssetFolder));
	}
	return GetHost();
}

void UWilySubsystem::Report(const std::string& Message)
{
	if (Reported.insert(Message).second)
	{
		UE_LOG(LogWily, Error, TEXT("%s"), *WilyConvert::ToUnreal(Message));
	}
}
