// A game's assembly with `noEngineReferences`. The conversions from Unity's vector must not make it need UnityEngine.

using Wily;

static class WithoutEngine
{
    public static void Write(World world, WilyAgent agent, WilyKey key)
    {
        world.Set(agent, key, 0.5f);
        world.Set(agent, key, new WilyVec3(1, 2, 3));
        world.ShiftOrigin(new System.Numerics.Vector3(1, 2, 3));
    }
}
