//! C's types, laid out as on 64-bit Linux.

use super::Refusal;
use super::lexer::Symbol;

/// A value that fits a register. Integers are held extended to 64 bits, and all floats as `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    /// `long double`, with the precision of `double`.
    F80,
}

impl Scalar {
    const ALL: [Self; 12] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, F80]
    };
    pub const CHAR: Self = if std::ffi::c_char::MIN == 0 { Self::U8 } else { Self::I8 };

    /// The bytes that a load or a store touches.
    pub fn size(self) -> usize {
        [1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8][self as usize]
    }

    pub fn is_float(self) -> bool {
        self >= Self::F32
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn promoted(self) -> Self {
        self.max(Self::I32)
    }

    pub fn id(self) -> TypeId {
        self as TypeId
    }
}

pub type TypeId = u32;
pub const INT: TypeId = Scalar::I32 as TypeId;
pub const VOID: TypeId = Scalar::ALL.len() as TypeId;
pub const VOID_POINTER: TypeId = VOID + 1;
pub const TEXT: TypeId = VOID + 2;
/// Of C++'s `cin`, `cout` and `endl`. They are held as pointers are.
pub const INPUT: TypeId = VOID + 3;
pub const OUTPUT: TypeId = VOID + 4;
pub const MANIPULATOR: TypeId = VOID + 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    Void,
    Pointer(TypeId),
    Array(TypeId, Length),
    Record(u32),
    /// Only the result matters: arguments are converted when the call is made.
    Function(TypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Fixed(u32),
    Unknown,
    /// The expression that reads the length back from the frame.
    Variable(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: TypeId,
    pub offset: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub fields: Vec<Field>,
    pub size: u32,
    /// 0 until the definition is seen.
    pub align: u32,
    pub is_union: bool,
}

#[derive(Default)]
pub struct Types {
    list: Vec<Type>,
    pub records: Vec<Record>,
}

impl Types {
    pub fn reset(&mut self) {
        self.records.clear();
        self.list.clear();
        self.list.extend(Scalar::ALL.map(Type::Scalar));
        self.list.extend([Type::Void, Type::Pointer(VOID), Type::Pointer(Scalar::CHAR.id())]);
        self.list.extend([Type::Pointer(VOID); 3]);
    }

    pub fn add(&mut self, ty: Type) -> TypeId {
        self.list.push(ty);
        self.list.len() as TypeId - 1
    }

    pub fn get(&self, id: TypeId) -> Type {
        self.list[id as usize]
    }

    /// How a value of this type is held; a pointer is an unsigned integer.
    pub fn scalar(&self, id: TypeId) -> Option<Scalar> {
        match self.get(id) {
            Type::Scalar(scalar) => Some(scalar),
            Type::Pointer(_) => Some(Scalar::U64),
            _ => None,
        }
    }

    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        if let Type::Pointer(target) = self.get(id) { Some(target) } else { None }
    }

    /// The size, unless it is incomplete or known only at run time.
    pub fn size(&self, id: TypeId) -> Result<u32, Refusal> {
        match self.get(id) {
            Type::Scalar(Scalar::F80) => Ok(16),
            Type::Scalar(scalar) => Ok(scalar.size() as u32),
            Type::Void | Type::Function(_) => Ok(1),
            Type::Pointer(_) => Ok(8),
            Type::Array(element, Length::Fixed(length)) => {
                self.size(element)?.checked_mul(length).filter(|&size| size < 1 << 30).ok_or("a huge array")
            }
            Type::Record(index) if self.records[index as usize].align > 0 => {
                Ok(self.records[index as usize].size)
            }
            _ => Err("a type with no fixed size"),
        }
    }

    pub fn align(&self, id: TypeId) -> u32 {
        match self.get(id) {
            Type::Array(element, _) => self.align(element),
            Type::Record(index) => self.records[index as usize].align.max(1),
            _ => self.size(id).unwrap_or(1),
        }
    }

    pub fn is_variable(&self, id: TypeId) -> bool {
        match self.get(id) {
            Type::Array(element, length) => {
                matches!(length, Length::Variable(_)) || self.is_variable(element)
            }
            _ => false,
        }
    }
}
