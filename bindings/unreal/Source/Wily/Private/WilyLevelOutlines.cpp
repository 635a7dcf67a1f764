#include "WilyLevelOutlines.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/BlockingVolume.h"
#include "Engine/Level.h"
#include "Engine/StaticMesh.h"
#include "Engine/World.h"
#include "WilyConversions.h"

namespace WilyFootprints
{
	using FLines = std::vector<WilyLevelLine>;

	static void AddBox(const FBox& Box, const FTransform& ToWorld, FLines& Lines)
	{
		std::array<WilyVec3, 8> Corners{};
		for (std::size_t Index = 0; Index < Corners.size(); ++Index)
		{
			const FVector Corner((Index & 1) ? Box.Max.X : Box.Min.X, (Index & 2) ? Box.Max.Y : Box.Min.Y, (Index & 4) ? Box.Max.Z : Box.Min.Z);
			Corners[Index] = WilyConvert::ToWily(ToWorld.TransformPosition(Corner));
		}
		wily::unreal::add_footprint(Corners, Lines);
	}

	static void AddComponent(const UPrimitiveComponent& Component, FLines& Lines)
	{
		const UInstancedStaticMeshComponent* Instanced = Cast<UInstancedStaticMeshComponent>(&Component);
		if (!Instanced)
		{
			AddBox(Component.CalcBounds(FTransform::Identity).GetBox(), Component.GetComponentTransform(), Lines);
			return;
		}
		for (int32 Index = 0; Instanced->GetStaticMesh() && Index < Instanced->GetInstanceCount(); ++Index)
		{
			if (FTransform ToWorld; Instanced->GetInstanceTransform(Index, ToWorld, true))
			{
				AddBox(Instanced->GetStaticMesh()->GetBoundingBox(), ToWorld, Lines);
			}
		}
	}

	static bool IsObstacle(const UPrimitiveComponent& Component)
	{
		// A landscape blocks pawns too, and would be drawn as a grid.
		const bool bIsSolid = Cast<UStaticMeshComponent>(&Component) || Cast<ABlockingVolume>(Component.GetOwner());
		return bIsSolid && Component.Mobility != EComponentMobility::Movable && Component.IsQueryCollisionEnabled()
			&& Component.GetCollisionResponseToChannel(ECC_Pawn) == ECR_Block;
	}

	static FLines OfLevel(const ULevel& Level)
	{
		FLines Lines;
		for (AActor* Actor : Level.Actors)
		{
			TArray<UPrimitiveComponent*> Components;
			if (IsValid(Actor))
			{
				Actor->GetComponents(Components);
			}
			for (const UPrimitiveComponent* Component : Components)
			{
				if (IsObstacle(*Component))
				{
					AddComponent(*Component, Lines);
				}
			}
		}
		return Lines;
	}

	static void WarnOfLimit()
	{
		UE_LOG(LogWily, Warning, TEXT("The viewer's map holds 65,536 lines, so some of the level's are left out. To choose them yourself, turn off Outline Levels in Wily's settings and call SetLevelLines."));
	}
}

FWilyLevelOutlines::FWilyLevelOutlines()
	: Map(WilyFootprints::WarnOfLimit)
{
}

wily::Result<> FWilyLevelOutlines::Remove(wily::World& From, const ULevel& Level)
{
	const auto Part = Parts.extract(FObjectKey(&Level));
	if (!Part)
	{
		return {};
	}
	// Another level may want the room.
	bHaveLevelsChanged = true;
	return Map.set(From, Part.mapped(), {});
}

wily::Result<> FWilyLevelOutlines::Update(wily::World& To, const UWorld& World)
{
	wily::Result<> Outcome;
	if (!std::exchange(bHaveLevelsChanged, false))
	{
		return Outcome;
	}
	for (ULevel* Level : World.GetLevels())
	{
		if (!Level || !Level->bIsVisible)
		{
			continue;
		}
		std::string& Part = Parts[FObjectKey(Level)];
		if (Part.empty())
		{
			Part = "Wily level " + std::to_string(++LastPart);
		}
		else if (!Map.has_room_for_more(Part))
		{
			continue;
		}
		const wily::Result<> Given = Map.set(To, Part, WilyFootprints::OfLevel(*Level));
		Outcome = Outcome ? Given : Outcome;
	}
	return Outcome;
}
