using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Wily
{
    /// <summary>C's four-byte boolean. C#'s own would be marshalled, and differently in each runtime.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct WilyBool
    {
        uint value;

        public static implicit operator bool(WilyBool from) => from.value != 0;
        public static implicit operator WilyBool(bool from) => new WilyBool { value = from ? 1u : 0u };
        public override string ToString() => ((bool)this).ToString();
    }

    public unsafe partial struct WilyText
    {
        /// <summary>A copy. The bytes remain Wily's.</summary>
        public override string ToString() => Data == null ? "" : Encoding.UTF8.GetString(Data, (int)Length);
    }

    public unsafe partial struct WilyBytes
    {
        /// <summary>A copy. The bytes remain Wily's.</summary>
        public byte[] ToArray()
        {
            var copy = new byte[(int)Length];
            if (copy.Length > 0) Marshal.Copy((IntPtr)Data, copy, 0, copy.Length);
            return copy;
        }
    }

    public partial struct WilyVec3
    {
        public WilyVec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public override string ToString() => $"({X}, {Y}, {Z})";
    }

    public partial struct WilyValue
    {
        /// <summary>The default value is unset.</summary>
        public bool IsSet => Type != WilyValueType.Unset;

        public static WilyValue OfEntity(ulong entity) => new WilyValue { Type = WilyValueType.Entity, Entity = entity };
        public static WilyValue OfEnum(int index) => new WilyValue { Type = WilyValueType.Enum, Integer = index };
        public static implicit operator WilyValue(bool truth) =>
            new WilyValue { Type = WilyValueType.Bool, Integer = truth ? 1 : 0 };
        public static implicit operator WilyValue(int integer) =>
            new WilyValue { Type = WilyValueType.Int, Integer = integer };
        public static implicit operator WilyValue(float number) =>
            new WilyValue { Type = WilyValueType.Float, Number = number };
        public static implicit operator WilyValue(WilyVec3 vector) =>
            new WilyValue { Type = WilyValueType.Vec3, Vector = vector };
    }

    /// <summary>Whose key is meant: an agent, a group or <see cref="World"/>.</summary>
    public struct Owner
    {
        public static readonly Owner World = new Owner { Id = (WilyOwner)Native.WILY_OWNER_WORLD };

        public WilyOwner Id { get; private set; }

        public static implicit operator Owner(WilyAgent agent) => new Owner { Id = (WilyOwner)agent };
        public static implicit operator Owner(WilyGroup group) => new Owner { Id = (WilyOwner)group };
    }
}
