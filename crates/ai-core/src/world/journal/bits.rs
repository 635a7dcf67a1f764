//! Numbers of any width, packed into bytes from the lowest bit up.

/// Appends to `bytes`. The last few bits get there only by [`Self::finish`].
pub(super) struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    waiting: u64,
    count: u32,
}

impl<'a> BitWriter<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, waiting: 0, count: 0 }
    }

    /// `number` must fit in `width` bits, which are 32 at most.
    #[inline(always)]
    pub fn put(&mut self, number: u32, width: u32) {
        self.waiting |= u64::from(number) << self.count;
        self.count += width;
        if self.count >= u32::BITS {
            self.bytes.extend_from_slice(&(self.waiting as u32).to_le_bytes());
            (self.waiting, self.count) = (self.waiting >> u32::BITS, self.count - u32::BITS);
        }
    }

    /// A difference, in zigzag form: four bits at a time, each followed by whether there are more.
    #[inline(always)]
    pub fn put_difference(&mut self, difference: u64) {
        let mut rest = difference << 1 ^ (difference.cast_signed() >> 63).cast_unsigned();
        while rest > 0xf {
            self.put(rest as u32 & 0xf | 0x10, 5);
            rest >>= 4;
        }
        self.put(rest as u32, 5);
    }

    /// Fills out the last byte with zeros.
    #[inline(always)]
    pub fn finish(self) {
        self.bytes.extend_from_slice(&self.waiting.to_le_bytes()[..self.count.div_ceil(8) as usize]);
    }
}

/// Takes from the front of `bytes`, and no byte before it needs a bit of it.
pub(super) struct BitReader<'a, 'b> {
    bytes: &'a mut &'b [u8],
    waiting: u64,
    count: u32,
}

impl<'a, 'b> BitReader<'a, 'b> {
    pub fn new(bytes: &'a mut &'b [u8]) -> Self {
        Self { bytes, waiting: 0, count: 0 }
    }

    /// `width` is 32 at most.
    #[inline]
    pub fn take(&mut self, width: u32) -> Option<u32> {
        while self.count < width {
            self.waiting |= u64::from(*self.bytes.split_off_first()?) << self.count;
            self.count += 8;
        }
        let number = self.waiting & ((1 << width) - 1);
        (self.waiting, self.count) = (self.waiting >> width, self.count - width);
        Some(number as u32)
    }

    pub fn take_difference(&mut self) -> Option<u64> {
        let mut zigzag = 0;
        for shift in (0..u64::BITS).step_by(4) {
            let group = self.take(5)?;
            zigzag |= u64::from(group & 0xf) << shift;
            if group <= 0xf {
                return Some(zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
            }
        }
        None
    }
}
