// Stands for: HAL/FileManager.h HAL/IConsoleManager.h Misc/DateTime.h Misc/FileHelper.h Misc/Paths.h

#pragma once

#include "core.h"

class UWorld;

struct FPaths {
    static FString ProjectContentDir() { return project / "Content"; }
    static FString ProjectSavedDir() { return project / "Saved"; }
    static inline FString project;
};

struct IFileManager {
    static IFileManager Get() { return {}; }
    void FindFilesRecursive(TArray<FString>& found, const TCHAR* folder, const TCHAR* pattern, bool files,
                            bool folders);
    bool MakeDirectory(const TCHAR* path, bool with_parents);
    FString ConvertToAbsolutePathForExternalAppForWrite(const TCHAR* path) { return path; }
};

struct FFileHelper {
    static bool LoadFileToArray(TArray<uint8>& bytes, const TCHAR* path);
    static bool SaveArrayToFile(const TArray<uint8>& bytes, const TCHAR* path);
};

struct FDateTime {
    static FDateTime Now() { return {}; }
    FString ToString() const { return "2030.01.02-03.04.05"; }
};

struct FConsoleCommandWithWorldAndArgsDelegate {
    using function = std::function<void(const TArray<FString>&, UWorld*)>;
    static FConsoleCommandWithWorldAndArgsDelegate CreateLambda(function body) { return {body}; }
    function run;
};

inline std::map<FString, FConsoleCommandWithWorldAndArgsDelegate> console_commands;

struct FAutoConsoleCommandWithWorldAndArgs {
    FAutoConsoleCommandWithWorldAndArgs(const TCHAR* name, const TCHAR*, FConsoleCommandWithWorldAndArgsDelegate body) {
        console_commands[name] = body;
    }
};
