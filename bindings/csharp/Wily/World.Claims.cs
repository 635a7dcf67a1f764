using System.Text;
using static Wily.Native;

namespace Wily
{
    /// <summary>
    /// Something that can be claimed, such as <c>Claim.OfSlot("diner").On(table)</c>. Only OfSlot makes garbage.
    /// </summary>
    public unsafe struct Claim
    {
        /// <summary>But for its slot, which has no fixed address.</summary>
        WilyClaim raw;

        internal Claim(WilyClaim from)
        {
            SlotBytes = TextScope.StrictUtf8.GetBytes(from.Slot.ToString());
            raw = from;
            raw.Slot = default(WilyText);
        }

        /// <summary>Empty for an entity itself.</summary>
        public string Slot => SlotBytes == null ? "" : Encoding.UTF8.GetString(SlotBytes);
        public ulong? Entity => raw.Target == WilyClaimTarget.Entity ? raw.Entity : (ulong?)null;
        public WilyVec3? Point => raw.Target == WilyClaimTarget.Point ? raw.Point : (WilyVec3?)null;
        public WilyGroup Group => raw.Group;

        internal byte[] SlotBytes { get; private set; }

        /// <summary>That entity, against every agent.</summary>
        public static Claim OfEntity(ulong entity) => default(Claim).On(entity);

        /// <summary>One of the slot's places.</summary>
        public static Claim OfSlot(string name) => new Claim { SlotBytes = TextScope.StrictUtf8.GetBytes(name) };

        public Claim On(ulong entity) =>
            With(new WilyClaim { Group = Group, Target = WilyClaimTarget.Entity, Entity = entity });

        public Claim At(WilyVec3 point) =>
            With(new WilyClaim { Group = Group, Target = WilyClaimTarget.Point, Point = point });

        public Claim InGroup(WilyGroup group) =>
            With(new WilyClaim { Group = group, Target = raw.Target, Entity = raw.Entity, Point = raw.Point });

        /// <summary><paramref name="slot"/> is SlotBytes, pinned.</summary>
        internal WilyClaim Pinned(byte* slot)
        {
            WilyClaim whole = raw;
            whole.Slot = new WilyText { Data = slot, Length = Buffers.Count(SlotBytes, null) };
            return whole;
        }

        Claim With(WilyClaim changed) => new Claim { SlotBytes = SlotBytes, raw = changed };
    }

    /// <summary>One place that is not free: a copy of a <see cref="WilyHolding"/>.</summary>
    public sealed class Holding
    {
        internal Holding(WilyHolding from)
        {
            Claim = new Claim(from.Claim);
            Holder = from.Holder;
            State = from.State;
            SecondsLeft = from.SecondsLeft;
            Radius = from.Radius >= 0 ? from.Radius : (float?)null;
            IsHosts = from.IsHosts;
        }

        public Claim Claim { get; }
        public ulong Holder { get; }
        public WilyHoldingState State { get; }
        public double SecondsLeft { get; }
        public float? Radius { get; }
        public bool IsHosts { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>False if no place is free, which is no error.</summary>
        public bool Claim(ulong holder, Claim claim)
        {
            fixed (byte* slot = claim.SlotBytes)
                return Flag(wily_entity_claim(Handle, holder, claim.Pinned(slot), out WilyBool isHeld), isHeld);
        }

        /// <summary>Makes room first. False only if the slot's capacity is zero.</summary>
        public bool Seize(ulong holder, Claim claim)
        {
            fixed (byte* slot = claim.SlotBytes)
                return Flag(wily_entity_seize(Handle, holder, claim.Pinned(slot), out WilyBool isHeld), isHeld);
        }

        /// <summary>False if the game did not hold it for that entity.</summary>
        public bool Release(ulong holder, Claim claim)
        {
            fixed (byte* slot = claim.SlotBytes)
                return Flag(wily_entity_release(Handle, holder, claim.Pinned(slot), out WilyBool was), was);
        }

        /// <summary>The places of one thing that are not free.</summary>
        public Holding[] Holders(Claim claim)
        {
            using (Handle.Hold())
            fixed (byte* slot = claim.SlotBytes)
                return Copy(wily_world_get_holders(Handle, claim.Pinned(slot), out WilyHoldings found), found);
        }

        /// <summary>What an entity holds, through the game or its agent's brain.</summary>
        public Holding[] ClaimsOf(ulong holder)
        {
            using (Handle.Hold()) return Copy(wily_entity_get_claims(Handle, holder, out WilyHoldings found), found);
        }

        /// <summary>Every place in the world that is not free.</summary>
        public Holding[] Holdings()
        {
            using (Handle.Hold()) return Copy(wily_world_get_holdings(Handle, out WilyHoldings found), found);
        }

        static Holding[] Copy(WilyStatus status, WilyHoldings from)
        {
            status.OrThrow();
            return Buffers.Collect(from.Count, place => new Holding(from.Items[place]));
        }
    }
}
