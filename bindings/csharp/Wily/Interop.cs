#pragma warning disable 8618 // Null is meant, and Mono's compiler has no `?` to say so.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Wily
{
    /// <summary>Every function of wily.h, as it is there.</summary>
    public static partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string LibraryName = "__Internal";
#else
        const string LibraryName = "wily";
#endif

        /// <summary>Throws unless the call that this thread has just made succeeded.</summary>
        public static void OrThrow(this WilyStatus status)
        {
            if (status != WilyStatus.Ok) throw new WilyException(status, wily_error_text().ToString());
        }
    }

    /// <summary>A call was refused, and has changed nothing.</summary>
    public class WilyException : Exception
    {
        public WilyException(WilyStatus status, string message) : base(message) { Status = status; }

        public WilyStatus Status { get; }
    }

    /// <summary>
    /// A pointer to one of Wily's owners. The runtime counts the calls that are using it, so it is freed once,
    /// after the last of them, whether it is disposed or collected.
    /// </summary>
    public abstract class WilyHandle : SafeHandle
    {
        WilyHandle lender;

        protected WilyHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Points at a part of another owner, which is not freed until this is let go.</summary>
        internal void Borrow(IntPtr part, WilyHandle whole)
        {
            whole.Hold();
            lender = whole;
            SetHandle(part);
        }

        /// <summary>Keeps the owner, and so its views, from being freed while they are being copied.</summary>
        internal Lease Hold()
        {
            bool isHeld = false;
            DangerousAddRef(ref isHeld);
            return new Lease { Held = this };
        }

        protected abstract void Destroy();

        protected sealed override bool ReleaseHandle()
        {
            if (lender == null) Destroy();
            else lender.DangerousRelease();
            return true;
        }

        internal struct Lease : IDisposable
        {
            public WilyHandle Held;

            public void Dispose() => Held.DangerousRelease();
        }
    }

    /// <summary>Strings and bytes in unmanaged memory, for the length of a call.</summary>
    public sealed unsafe class TextScope : IDisposable
    {
        internal static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);
        readonly List<IntPtr> blocks = new List<IntPtr>();

        /// <summary>Null is empty.</summary>
        public WilyText Add(string text) => Add(StrictUtf8.GetBytes(text ?? ""));

        public WilyText Add(byte[] bytes)
        {
            IntPtr block = Marshal.AllocHGlobal(bytes.Length + 1);
            blocks.Add(block);
            Marshal.Copy(bytes, 0, block, bytes.Length);
            return new WilyText { Data = (byte*)block, Length = (UIntPtr)bytes.Length };
        }

        public WilyText[] Add(string[] texts) => Array.ConvertAll(texts, text => Add(text));

        public void Dispose()
        {
            blocks.ForEach(Marshal.FreeHGlobal);
            blocks.Clear();
        }
    }

    static unsafe class Buffers
    {
        /// <summary>One of the calls that take a buffer and its capacity.</summary>
        public delegate WilyStatus CopyCall(void* buffer, UIntPtr capacity, out UIntPtr count);

        /// <summary>How many of an array's elements a bulk call is to read: by default, all.</summary>
        public static UIntPtr Count(Array array, int? count)
        {
            int length = array?.Length ?? 0;
            if (count < 0 || count > length)
                throw new ArgumentOutOfRangeException(nameof(count), $"the array holds {length}");
            return (UIntPtr)(count ?? length);
        }

        /// <summary>The same, for two arrays that are read side by side.</summary>
        public static UIntPtr Count(Array first, Array second, int? count)
        {
            if (count == null && Count(first, null) != Count(second, null))
                throw new ArgumentException("the two arrays must be equally long");
            Count(second, count);
            return Count(first, count);
        }

        public static T[] Copy<T>(CopyCall call, int spare = 0) where T : struct
        {
            UIntPtr count;
            WilyStatus status = call(null, UIntPtr.Zero, out count);
            if (status != WilyStatus.BufferTooSmall) status.OrThrow();
            var items = new T[checked((int)count + spare)];
            GCHandle pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            try { call((void*)pin.AddrOfPinnedObject(), (UIntPtr)items.Length, out count).OrThrow(); }
            finally { pin.Free(); }
            return items;
        }

        public static string CopyText(CopyCall call)
        {
            byte[] terminated = Copy<byte>(call, 1);
            return Encoding.UTF8.GetString(terminated, 0, terminated.Length - 1);
        }

        public static T[] Collect<T>(UIntPtr count, Func<int, T> item)
        {
            var items = new T[(int)count];
            for (int place = 0; place < items.Length; place++) items[place] = item(place);
            return items;
        }
    }
}
