#include "CoreMinimal.h"

#if !UE_BUILD_SHIPPING

#include <charconv>

#include "Engine/World.h"
#include "HAL/IConsoleManager.h"
#include "WilyConversions.h"
#include "WilyDebugLibrary.h"
#include "WilySettings.h"
#include "WilySubsystem.h"

namespace WilyConsole
{
	/** A command whose words, if any, are one argument. */
	static FConsoleCommandWithWorldAndArgsDelegate Runs(void (*Command)(UWorld*, const FString&))
	{
		return FConsoleCommandWithWorldAndArgsDelegate::CreateLambda(
			[Command](const TArray<FString>& Words, UWorld* World) { Command(World, FString::Join(Words, TEXT(" "))); });
	}

	static void Reload(UWorld* World, const FString&)
	{
		if (UWilySubsystem* Subsystem = UWilySubsystem::Find(World))
		{
			Subsystem->ReloadAssets();
			return;
		}
		UE_LOG(LogWily, Error, TEXT("There is nothing to reload, since no game is running"));
	}

	static void Listen(UWorld* World, const FString& Argument)
	{
		const std::string Digits = WilyConvert::ToWily(Argument);
		int32 Port = Digits.empty() ? GetDefault<UWilySettings>()->Port : -1;
		const char* const End = Digits.data() + Digits.size();
		const bool bIsWhole = std::from_chars(Digits.data(), End, Port).ptr == End;
		UWilyDebugLibrary::OpenChannel(World, bIsWhole ? Port : -1);
	}

	static FAutoConsoleCommandWithWorldAndArgs ReloadCommand(TEXT("wily.Reload"), TEXT("Reads Wily's assets again."), Runs(Reload));

	static FAutoConsoleCommandWithWorldAndArgs RecordCommand(TEXT("wily.Record"), TEXT("[FILE] Records to a log in Saved/Wily."),
		Runs([](UWorld* World, const FString& File) { UWilyDebugLibrary::RecordToFile(World, File); }));

	static FAutoConsoleCommandWithWorldAndArgs RecordRingCommand(TEXT("wily.RecordRing"), TEXT("Records to a ring in memory."),
		Runs([](UWorld* World, const FString&) { UWilyDebugLibrary::RecordToRing(World); }));

	static FAutoConsoleCommandWithWorldAndArgs DumpCommand(TEXT("wily.Dump"), TEXT("[FILE] Writes the ring to a log in Saved/Wily."),
		Runs([](UWorld* World, const FString& File) { UWilyDebugLibrary::DumpRing(World, File); }));

	static FAutoConsoleCommandWithWorldAndArgs StopRecordingCommand(TEXT("wily.StopRecording"), TEXT("Closes the log, or discards the ring."),
		Runs([](UWorld* World, const FString&) { UWilyDebugLibrary::StopRecording(World); }));

	static FAutoConsoleCommandWithWorldAndArgs ListenCommand(TEXT("wily.Listen"), TEXT("[PORT] Opens the channel on loopback."), Runs(Listen));

	static FAutoConsoleCommandWithWorldAndArgs StopListeningCommand(TEXT("wily.StopListening"), TEXT("Closes the channel."),
		Runs([](UWorld* World, const FString&) { UWilyDebugLibrary::CloseChannel(World); }));
}

#endif
