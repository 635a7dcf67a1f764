#include "WilyDebugLibrary.h"

#include "Engine/World.h"
#include "HAL/FileManager.h"
#include "Misc/DateTime.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "WilyConversions.h"
#include "WilySettings.h"
#include "WilySubsystem.h"

namespace WilyDebugCalls
{
	/** Logs `Done` if the call succeeds, and otherwise why it did not. */
	static bool Make(const UObject* WorldContext, const FString& Done, const std::function<wily::Result<>(wily::Debugger)>& Call)
	{
		UWilySubsystem* Subsystem = UWilySubsystem::Find(WorldContext);
		wily::unreal::Host* Host = Subsystem ? Subsystem->GetHost() : nullptr;
		const wily::Result<> Outcome = Host
			? Call(wily::Debugger(Host->world))
			: wily::Error{WILY_ERROR_REFUSED, "There is no Wily world to debug: no game is running, or its assets have not loaded"};
		UE_CLOG(Outcome.ok(), LogWily, Display, TEXT("%s"), *Done);
		return WilyConvert::LogFailure(Outcome);
	}

	/** Wily opens the file itself, so the path is the system's own. */
	static FString PathOfLog(const UObject* WorldContext, const FString& File)
	{
		const FString Folder = FPaths::ProjectSavedDir() / TEXT("Wily");
		IFileManager::Get().MakeDirectory(*Folder, true);
		const UWorld* World = WorldContext ? WorldContext->GetWorld() : nullptr;
		const FString Name = File.IsEmpty() && World ? World->GetName() + TEXT("-") + FDateTime::Now().ToString() : File;
		return IFileManager::Get().ConvertToAbsolutePathForExternalAppForWrite(*(Folder / Name + (Name.EndsWith(TEXT(".wlog")) ? TEXT("") : TEXT(".wlog"))));
	}

	static std::size_t MaxBytes()
	{
		const int32 Megabytes = GetDefault<UWilySettings>()->MaxMegabytes;
		return static_cast<std::size_t>(Megabytes < 1 ? 1 : Megabytes) << 20;
	}
}

bool UWilyDebugLibrary::RecordToFile(const UObject* WorldContext, const FString& File)
{
	const FString Path = WilyDebugCalls::PathOfLog(WorldContext, File);
	wily::RecorderSettings Layout;
	Layout.max_file_bytes = WilyDebugCalls::MaxBytes();
	return WilyDebugCalls::Make(WorldContext, TEXT("Recording to ") + Path,
		[&](wily::Debugger Debugger) { return Debugger.start_recording(WilyConvert::ToWily(Path), Layout); });
}

bool UWilyDebugLibrary::RecordToRing(const UObject* WorldContext)
{
	return WilyDebugCalls::Make(WorldContext, TEXT("Recording to a ring, which wily.Dump writes out"),
		[](wily::Debugger Debugger) { return Debugger.start_ring(WilyDebugCalls::MaxBytes()); });
}

bool UWilyDebugLibrary::DumpRing(const UObject* WorldContext, const FString& File)
{
	const FString Path = WilyDebugCalls::PathOfLog(WorldContext, File);
	return WilyDebugCalls::Make(WorldContext, TEXT("Wrote ") + Path, [&](wily::Debugger Debugger)
	{
		const wily::Result<std::vector<std::uint8_t>> Ring = Debugger.dump();
		if (Ring && !FFileHelper::SaveArrayToFile(WilyConvert::ToArray(Ring.value()), *Path))
		{
			return wily::Result<>(wily::Error{WILY_ERROR_IO, "Cannot write " + WilyConvert::ToWily(Path)});
		}
		return wily::unreal::outcome_of(Ring);
	});
}

bool UWilyDebugLibrary::StopRecording(const UObject* WorldContext)
{
	return WilyDebugCalls::Make(WorldContext, TEXT("Stopped recording"), [](wily::Debugger Debugger) { return Debugger.stop_recording(); });
}

int32 UWilyDebugLibrary::OpenChannel(const UObject* WorldContext, int32 Port)
{
	using namespace WilyConvert;
	const UWilySettings* Settings = GetDefault<UWilySettings>();
	int32 Opened = 0;
	WilyDebugCalls::Make(WorldContext, TEXT("Opened the channel"), [&](wily::Debugger Debugger) -> wily::Result<>
	{
		if (Port < 0 || Port > 65535)
		{
			return wily::Error{WILY_ERROR_INVALID_ARGUMENT, "A port is a number from 0 to 65535"};
		}
		wily::Result<> Ready = Debugger.set_control(Settings->bAllowControl);
		Ready = Ready ? Debugger.set_name(ToWily(WorldContext->GetWorld()->GetName())) : Ready;
		Ready = Ready && !Settings->Token.IsEmpty() ? Debugger.set_token(ToWily(Settings->Token)) : Ready;
		const wily::Result<std::uint16_t> Bound = Ready ? Debugger.listen(static_cast<std::uint16_t>(Port)) : Ready.error();
		Opened = Bound.value_or(0);
		UWilySubsystem::Find(WorldContext)->bIsChannelOpen |= Bound.ok();
		UE_CLOG(Opened != 0, LogWily, Display, TEXT("wily view --attach %d --token %s"), Opened, *ToUnreal(Debugger.token().value_or("")));
		return wily::unreal::outcome_of(Bound);
	});
	return Opened;
}

bool UWilyDebugLibrary::CloseChannel(const UObject* WorldContext)
{
	return WilyDebugCalls::Make(WorldContext, TEXT("Closed the channel"), [&](wily::Debugger Debugger)
	{
		UWilySubsystem::Find(WorldContext)->bIsChannelOpen = false;
		return Debugger.stop_listening();
	});
}

void UWilyDebugLibrary::StartFromSettings(const UObject* WorldContext)
{
	const UWilySettings* Settings = GetDefault<UWilySettings>();
	if (!wily::Debugger::is_supported() || WorldContext->GetWorld()->GetNetMode() == NM_Client)
	{
		return;
	}
	if (Settings->Recording == EWilyRecording::File)
	{
		RecordToFile(WorldContext, FString());
	}
	else if (Settings->Recording == EWilyRecording::Ring)
	{
		RecordToRing(WorldContext);
	}
	if (Settings->bListen)
	{
		OpenChannel(WorldContext, Settings->Port);
	}
}
