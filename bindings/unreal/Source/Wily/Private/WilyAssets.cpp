#include "WilyAssets.h"

#include <map>

#include "HAL/FileManager.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "WilyConversions.h"
#include "WilySettings.h"

namespace WilyAssets
{
	static bool HasAssetName(const FString& Path)
	{
		const bool bIsJson = Path.EndsWith(TEXT(".json")) && !Path.EndsWith(TEXT(".schema.json"));
		return bIsJson || Path.EndsWith(TEXT(".yaml")) || Path.EndsWith(TEXT(".yml"));
	}
}

wily::Result<wily::Library> WilyAssets::Load()
{
	using namespace WilyConvert;
	// Through Unreal's file system, which can see into a packaged game.
	TArray<FString> Paths;
	const FString Folder = FPaths::ProjectContentDir() / GetDefault<UWilySettings>()->AssetFolder;
	IFileManager::Get().FindFilesRecursive(Paths, *Folder, TEXT("*.*"), true, false);

	// By path, since the order of files breaks ties between plans.
	std::map<std::string, std::string> Files;
	for (const FString& Path : Paths)
	{
		if (!HasAssetName(Path))
		{
			continue;
		}
		TArray<uint8> Bytes;
		if (!FFileHelper::LoadFileToArray(Bytes, *Path))
		{
			UE_LOG(LogWily, Error, TEXT("Cannot read %s"), *Path);
			return wily::Error{WILY_ERROR_IO, "Cannot read " + ToWily(Path)};
		}
		Files[ToWily(Path)].assign(Bytes.GetData(), Bytes.GetData() + Bytes.Num());
	}
	std::vector<WilySource> Sources;
	for (const auto& [Path, Contents] : Files)
	{
		if (const WilySource Source{wily::text(Path), wily::text(Contents)}; wily::is_asset(Source).value_or(true))
		{
			Sources.push_back(Source);
		}
	}
	if (Sources.empty())
	{
		return wily::Error{WILY_ERROR_IO, "There are no assets in " + ToWily(Folder)};
	}

	wily::Diagnostics Diagnostics;
	wily::Result<wily::Library> Library = wily::Library::load(Sources, &Diagnostics);
	for (const WilyDiagnostic& Each : Diagnostics.list())
	{
		UE_CLOG(Each.severity == WILY_SEVERITY_ERROR, LogWily, Error, TEXT("%s"), *ToUnreal(wily::view(Each.report)));
		UE_CLOG(Each.severity != WILY_SEVERITY_ERROR, LogWily, Warning, TEXT("%s"), *ToUnreal(wily::view(Each.report)));
	}
	if (Diagnostics.list().empty())
	{
		LogFailure(Library);
	}
	return Library;
}

void WilyAssets::LogLosses(const wily::Losses& Losses)
{
	using namespace WilyConvert;
	for (const WilyText& Key : Losses.keys)
	{
		UE_LOG(LogWily, Warning, TEXT("The key `%s` has lost its values to an edit"), *ToUnreal(wily::view(Key)));
	}
	for (const WilyLostAgent& Agent : Losses.agents)
	{
		UE_LOG(LogWily, Warning, TEXT("An agent has lost its brain `%s` to an edit"), *ToUnreal(wily::view(Agent.brain)));
	}
}
