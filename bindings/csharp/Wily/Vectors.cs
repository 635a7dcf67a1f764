// C# does not chain conversions, so each kind of vector needs its own to WilyValue.

namespace Wily
{
    // Mono's compiler and .NET Framework's do not refer to System.Numerics unless they are told to.
#if NETCOREAPP || NETSTANDARD2_1_OR_GREATER || UNITY_2021_2_OR_NEWER
    public partial struct WilyVec3
    {
        public static implicit operator WilyVec3(System.Numerics.Vector3 from) => new WilyVec3(from.X, from.Y, from.Z);
        public static implicit operator System.Numerics.Vector3(WilyVec3 from) =>
            new System.Numerics.Vector3(from.X, from.Y, from.Z);
    }

    public partial struct WilyValue
    {
        public static implicit operator WilyValue(System.Numerics.Vector3 vector) => (WilyVec3)vector;
    }
#endif

#if UNITY_5_3_OR_NEWER
    public partial struct WilyVec3
    {
        public static implicit operator WilyVec3(UnityEngine.Vector3 from) => new WilyVec3(from.x, from.y, from.z);
        public static implicit operator UnityEngine.Vector3(WilyVec3 from) => new UnityEngine.Vector3(from.X, from.Y, from.Z);
    }

    public partial struct WilyValue
    {
        public static implicit operator WilyValue(UnityEngine.Vector3 vector) => (WilyVec3)vector;
    }
#endif
}
