#pragma once

#include "CoreMinimal.h"
#include "Subsystems/WorldSubsystem.h"
#include "WilyHost.h"
#include "WilySubsystem.generated.h"

/** One Wily world for each game world, made from every .yaml file under Content/Wily. */
UCLASS()
class WILY_API UWilySubsystem : public UTickableWorldSubsystem
{
	GENERATED_BODY()

public:
	/** Null if the assets did not load. */
	wily::unreal::Host* GetHost() { return Host ? &*Host : nullptr; }

	/** Reads the files again, under the running agents. With a mistake in them, the old ones run on. */
	UFUNCTION(BlueprintCallable, Category = "Wily")
	void ReloadAssets() { bWantsReload = true; }

	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;
	virtual void Tick(float DeltaTime) override;
	virtual TStatId GetStatId() const override;

protected:
	virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
	void LoadAssets();

	std::optional<wily::unreal::Host> Host;
	/** A reload waits for the next tick, since it may be asked for from inside this one. */
	bool bWantsReload = false;
};
