#include "WilySubsystem.h"

#include <deque>

#include "Engine/World.h"
#include "HAL/FileManager.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "WilyConversions.h"

void UWilySubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	LoadAssets();
}

void UWilySubsystem::Deinitialize()
{
	Host.reset();
	Super::Deinitialize();
}

void UWilySubsystem::Tick(float DeltaTime)
{
	Super::Tick(DeltaTime);
	if (std::exchange(bWantsReload, false))
	{
		LoadAssets();
	}
	if (Host)
	{
		WilyConvert::Succeeded(Host->tick(DeltaTime));
	}
}

TStatId UWilySubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UWilySubsystem, STATGROUP_Tickables);
}

bool UWilySubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void UWilySubsystem::LoadAssets()
{
	// Through Unreal's file system, which can see into a packaged game.
	TArray<FString> Paths;
	IFileManager::Get().FindFilesRecursive(Paths, *(FPaths::ProjectContentDir() / TEXT("Wily")), TEXT("*.yaml"), true, false);
	Paths.Sort();

	std::deque<std::string> Texts;
	const auto Keep = [&Texts](const FString& Text) { return wily::text(Texts.emplace_back(WilyConvert::ToWily(Text))); };
	std::vector<WilySource> Sources;
	for (const FString& Path : Paths)
	{
		FString Contents;
		if (!FFileHelper::LoadFileToString(Contents, *Path))
		{
			UE_LOG(LogWily, Error, TEXT("Cannot read %s"), *Path);
			return;
		}
		Sources.push_back({Keep(Path), Keep(Contents)});
	}
	if (Sources.empty())
	{
		return;
	}

	const wily::Result<wily::Library> Library = wily::Library::load(Sources);
	if (!WilyConvert::Succeeded(Library))
	{
		return;
	}
	if (Host)
	{
		WilyConvert::Succeeded(Host->world.reload(Library.value()));
	}
	else if (auto Made = wily::unreal::Host::create(Library.value()); WilyConvert::Succeeded(Made))
	{
		Host.emplace(std::move(Made).value());
	}
}
