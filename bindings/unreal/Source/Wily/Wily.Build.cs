using UnrealBuildTool;

public class Wily : ModuleRules
{
	public Wily(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "WilySdk" });
		PrivateDependencyModuleNames.Add("InputCore");
		SetupGameplayDebuggerSupport(Target);
	}
}
