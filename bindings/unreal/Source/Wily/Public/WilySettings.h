#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "WilySettings.generated.h"

UENUM()
enum class EWilyRecording : uint8
{
	Off,
	/** To a new log in Saved/Wily. */
	File,
	/** To a ring in memory, which wily.Dump writes out. */
	Ring
};

/** Project Settings > Plugins > Wily. Each world reads them as it begins. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Wily"))
class WILY_API UWilySettings : public UDeveloperSettings
{
	GENERATED_BODY()

public:
	/** Under Content. */
	UPROPERTY(Config, EditAnywhere, Category = "World")
	FString AssetFolder = TEXT("Wily");

	/** Decides every random draw. */
	UPROPERTY(Config, EditAnywhere, Category = "World")
	int64 Seed = 0;

	/** Lets a crowd think on the engine's workers. Its decisions are the same either way. */
	UPROPERTY(Config, EditAnywhere, Category = "World")
	bool bUseWorkerThreads = true;

	UPROPERTY(Config, EditAnywhere, Category = "Recorder")
	EWilyRecording Recording = EWilyRecording::Off;

	/** The oldest part of a file or a ring gives way to the latest. */
	UPROPERTY(Config, EditAnywhere, Category = "Recorder", meta = (ClampMin = "1"))
	int32 MaxMegabytes = 64;

	/** Opens the channel, on loopback, for `wily view --attach`. */
	UPROPERTY(Config, EditAnywhere, Category = "Channel")
	bool bListen = false;

	/** Zero is any that is free. */
	UPROPERTY(Config, EditAnywhere, Category = "Channel", meta = (ClampMin = "0", ClampMax = "65535"))
	int32 Port = 7455;

	/** Empty draws a new one for each world, and logs it. */
	UPROPERTY(Config, EditAnywhere, Category = "Channel")
	FString Token;

	/** Whether a client may set breakpoints and write keys. */
	UPROPERTY(Config, EditAnywhere, Category = "Channel")
	bool bAllowControl = false;

	/** While the channel or the recorder is on, gives the viewer's map the footprints of what stands still and blocks pawns. */
	UPROPERTY(Config, EditAnywhere, Category = "Viewer")
	bool bOutlineLevels = true;

	virtual FName GetCategoryName() const override { return TEXT("Plugins"); }
};
