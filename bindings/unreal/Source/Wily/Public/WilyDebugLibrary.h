#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "WilyDebugLibrary.generated.h"

/**
 * The recorder and the channel, as the project's settings describe them. Each call logs what it did, or why it could
 * not: a shipping build has neither. A File is under Saved/Wily, and an empty one is named for the map and the time.
 */
UCLASS()
class WILY_API UWilyDebugLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static bool RecordToFile(const UObject* WorldContext, const FString& File);

	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static bool RecordToRing(const UObject* WorldContext);

	/** Writes the ring out as a log. The ring goes on. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static bool DumpRing(const UObject* WorldContext, const FString& File);

	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static bool StopRecording(const UObject* WorldContext);

	/** On loopback. Zero is any port that is free. Returns the port, or zero if it failed. */
	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static int32 OpenChannel(const UObject* WorldContext, int32 Port);

	UFUNCTION(BlueprintCallable, Category = "Wily|Debugging", meta = (WorldContext = "WorldContext"))
	static bool CloseChannel(const UObject* WorldContext);

	/** Starts what the settings turn on, unless this is a client or a shipping build. */
	static void StartFromSettings(const UObject* WorldContext);
};
