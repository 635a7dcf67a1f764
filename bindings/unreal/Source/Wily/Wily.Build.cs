using UnrealBuildTool;

public class Wily : ModuleRules
{
	public Wily(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "AIModule", "Core", "CoreUObject", "DeveloperSettings", "Engine", "WilySdk" });
		PrivateDependencyModuleNames.AddRange(new[] { "InputCore", "NavigationSystem" });
		SetupGameplayDebuggerSupport(Target);
	}
}
