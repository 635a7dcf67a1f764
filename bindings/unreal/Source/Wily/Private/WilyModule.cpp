#include "Modules/ModuleManager.h"
#include "WilyConversions.h"

#if WITH_GAMEPLAY_DEBUGGER
#include "Debugging/GameplayDebuggerCategory_Wily.h"
#include "GameplayDebugger.h"
#endif

DEFINE_LOG_CATEGORY(LogWily);

class FWilyModule : public IModuleInterface
{
	virtual void StartupModule() override
	{
		UseEngineAllocator();
#if WITH_GAMEPLAY_DEBUGGER
		IGameplayDebugger& Debugger = IGameplayDebugger::Get();
		Debugger.RegisterCategory("Wily", IGameplayDebugger::FOnGetCategory::CreateStatic(&FGameplayDebuggerCategory_Wily::MakeInstance),
			EGameplayDebuggerCategoryState::EnabledInGameAndSimulate);
		Debugger.NotifyCategoriesChanged();
#endif
	}

	virtual void ShutdownModule() override
	{
#if WITH_GAMEPLAY_DEBUGGER
		if (IGameplayDebugger::IsAvailable())
		{
			IGameplayDebugger::Get().UnregisterCategory("Wily");
			IGameplayDebugger::Get().NotifyCategoriesChanged();
		}
#endif
	}

	/** libwily keeps the allocator's hooks, which are this module's code. */
	virtual bool SupportsDynamicReloading() override { return false; }

	static void* Allocate(void*, size_t Size, size_t Alignment) { return FMemory::Malloc(Size, static_cast<uint32>(Alignment)); }
	static void Deallocate(void*, void* Block, size_t, size_t) { FMemory::Free(Block); }

	static void UseEngineAllocator()
	{
		WilyAllocator Hooks{};
		if (WilyConvert::LogFailure(wily::result_of(wily_allocator_init(&Hooks, sizeof(Hooks)))))
		{
			Hooks.allocate = Allocate;
			Hooks.deallocate = Deallocate;
			WilyConvert::LogFailure(wily::result_of(wily_allocator_set(&Hooks)));
		}
	}
};

IMPLEMENT_MODULE(FWilyModule, Wily)
