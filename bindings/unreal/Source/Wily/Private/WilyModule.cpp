#include "Modules/ModuleManager.h"
#include "WilyConversions.h"

#if WITH_GAMEPLAY_DEBUGGER
#include "GameplayDebugger.h"
#include "GameplayDebuggerCategory_Wily.h"
#endif

DEFINE_LOG_CATEGORY(LogWily);

class FWilyModule : public IModuleInterface
{
#if WITH_GAMEPLAY_DEBUGGER
	virtual void StartupModule() override
	{
		IGameplayDebugger& Debugger = IGameplayDebugger::Get();
		Debugger.RegisterCategory("Wily", IGameplayDebugger::FOnGetCategory::CreateStatic(&FGameplayDebuggerCategory_Wily::MakeInstance),
			EGameplayDebuggerCategoryState::EnabledInGameAndSimulate);
		Debugger.NotifyCategoriesChanged();
	}

	virtual void ShutdownModule() override
	{
		if (IGameplayDebugger::IsAvailable())
		{
			IGameplayDebugger::Get().UnregisterCategory("Wily");
			IGameplayDebugger::Get().NotifyCategoriesChanged();
		}
	}
#endif
};

IMPLEMENT_MODULE(FWilyModule, Wily)
