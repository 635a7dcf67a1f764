// Stands for: Components/InstancedStaticMeshComponent.h Engine/BlockingVolume.h Engine/StaticMesh.h

#pragma once

#include <cmath>

#include "world.h"

struct FBox {
    FVector Min, Max;
};

struct FBoxSphereBounds {
    FBox GetBox() const { return box; }
    FBox box;
};

struct FTransform {
    FVector TransformPosition(const FVector& point) const {
        const double cosine = std::cos(yaw_radians), sine = std::sin(yaw_radians);
        return offset + FVector(point.X * cosine - point.Y * sine, point.X * sine + point.Y * cosine, point.Z);
    }
    static const FTransform Identity;
    FVector offset;
    double yaw_radians = 0;
};
inline const FTransform FTransform::Identity;

namespace EComponentMobility {
enum Type { Static, Stationary, Movable };
}
enum ECollisionResponse { ECR_Ignore, ECR_Overlap, ECR_Block };

class UPrimitiveComponent : public UActorComponent {
    REFLECTED(UPrimitiveComponent, UActorComponent)
    FBoxSphereBounds CalcBounds(const FTransform& to) const {
        ++times_measured;
        return {{to.TransformPosition(box.Min), to.TransformPosition(box.Max)}};
    }
    FTransform GetComponentTransform() const { return {GetOwner()->location, yaw_radians}; }
    bool IsQueryCollisionEnabled() const { return has_collision; }
    ECollisionResponse GetCollisionResponseToChannel(ECollisionChannel channel) const {
        return channel == ECC_Pawn ? response_to_pawns : ECR_Ignore;
    }
    EComponentMobility::Type Mobility = EComponentMobility::Static;

    FBox box{{0, 0, 0}, {400, 100, 200}};
    double yaw_radians = 0;
    bool has_collision = true;
    ECollisionResponse response_to_pawns = ECR_Block;
    mutable int times_measured = 0;
};

class UStaticMesh : public UObject {
    REFLECTED(UStaticMesh, UObject)
    FBox GetBoundingBox() const { return {{0, 0, 0}, {10, 10, 300}}; }
};

class UStaticMeshComponent : public UPrimitiveComponent {
    REFLECTED(UStaticMeshComponent, UPrimitiveComponent)
    TObjectPtr<UStaticMesh> GetStaticMesh() const { return mesh; }

    UStaticMesh* mesh = NewObject<UStaticMesh>(this);
};

class UInstancedStaticMeshComponent : public UStaticMeshComponent {
    REFLECTED(UInstancedStaticMeshComponent, UStaticMeshComponent)
    int32 GetInstanceCount() const { return static_cast<int32>(offsets.size()); }
    bool GetInstanceTransform(int32 index, FTransform& out, bool in_world = false) const {
        out = {offsets.at(index) + (in_world ? GetOwner()->location : FVector())};
        return true;
    }

    std::vector<FVector> offsets;
};

class ABlockingVolume : public AActor {
    REFLECTED(ABlockingVolume, AActor)
};
