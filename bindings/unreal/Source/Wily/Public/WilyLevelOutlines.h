#pragma once

#include "CoreMinimal.h"
#include "Plain/WilyLevelMap.h"
#include "UObject/ObjectKey.h"

class ULevel;
class UWorld;

/** Gives the viewer's map the footprints of what stands still and blocks pawns, with a part for each level. */
class WILY_API FWilyLevelOutlines
{
public:
	FWilyLevelOutlines();

	void NoteNewLevel() { bHaveLevelsChanged = true; }
	wily::Result<> Remove(wily::World& From, const ULevel& Level);
	/** Outlines the visible levels that have no part yet. It does nothing until a level has come or gone. */
	wily::Result<> Update(wily::World& To, const UWorld& World);

	/** The game's own parts go through this too, since all share one limit. */
	wily::unreal::LevelMap Map;

private:
	std::map<FObjectKey, std::string> Parts;
	uint64 LastPart = 0;
	bool bHaveLevelsChanged = true;
};
