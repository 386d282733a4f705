//! A shortcut for the commonest calls: one short `str`, and for quoting perhaps a `safe`.
//!
//! For such a call, making a tuple of the arguments and matching it to the parameters takes longer
//! than the work. Python's vectorcall protocol needs neither, but PyO3 does not offer it for a class.
//! It joined the stable ABI in 3.12, unchanged since 3.9.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::ffi::{c_int, c_uint};
use std::{mem, ptr};

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};
use unpercent::{Charset, Decoder, EncodeSet, Errors, bytes};

use super::Function;
use crate::text::{self, short};

/// `Py_TPFLAGS_HAVE_VECTORCALL`.
const FLAG: c_uint = 1 << 11;

type Entry = unsafe extern "C" fn(
    *mut PyObject,
    *const *mut PyObject,
    usize,
    *mut PyObject,
) -> *mut PyObject;

/// A subclass of `base` whose instances have room for an [`Entry`] after the fields of `base`.
pub struct Class<'py> {
    class: Bound<'py, PyAny>,
    offset: usize,
}

impl<'py> Class<'py> {
    pub fn new(base: Bound<'py, PyType>) -> PyResult<Self> {
        let size: usize = base.getattr("__basicsize__")?.extract()?;
        let offset = size.next_multiple_of(align_of::<Entry>());
        let member = ffi::PyMemberDef {
            name: c"__vectorcalloffset__".as_ptr(),
            type_code: ffi::Py_T_PYSSIZET,
            offset: offset as isize,
            flags: ffi::Py_READONLY,
            doc: ptr::null(),
        };
        let mut members = [member, ffi::PyMemberDef::default()];
        let slot = ffi::PyType_Slot {
            slot: ffi::Py_tp_members,
            pfunc: members.as_mut_ptr().cast(),
        };
        let mut slots = [slot, ffi::PyType_Slot::default()];
        let mut spec = ffi::PyType_Spec {
            name: c"unpercent.function".as_ptr(),
            basicsize: (offset + size_of::<Entry>()) as c_int,
            itemsize: 0,
            flags: ffi::Py_TPFLAGS_DEFAULT as c_uint | FLAG,
            slots: slots.as_mut_ptr(),
        };
        let bases = PyTuple::new(base.py(), [&base])?;
        // SAFETY: Both lists end with a zeroed item, Python copies them, and the names are static.
        // The call returns a new reference, or null with an exception set.
        let class = unsafe {
            let class = ffi::PyType_FromSpecWithBases(&mut spec, bases.as_ptr());
            Bound::from_owned_ptr_or_err(base.py(), class)?
        };
        Ok(Self { class, offset })
    }

    /// Calls the class with `arguments`, and gives the instance the shortcut for `function`.
    pub fn instance(
        &self,
        function: Function,
        arguments: Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let instance = self.class.call1(arguments)?;
        // With no entry, Python uses `__call__`.
        let entry: Option<Entry> = match function {
            Function::Unquote { plus: false } => Some(entry::<false, false>),
            Function::Unquote { plus: true } => Some(entry::<false, true>),
            Function::Quote { plus: false } => Some(entry::<true, false>),
            Function::Quote { plus: true } => Some(entry::<true, true>),
            Function::UnquoteToBytes | Function::ParseQsl => None,
        };
        // SAFETY: The instance is of our class, which has room there, and nobody else has it yet.
        unsafe {
            let field = instance.as_ptr().byte_add(self.offset);
            field.cast::<Option<Entry>>().write(entry);
        }
        Ok(instance)
    }
}

/// PyO3 does not know of this call. So nothing in it may panic, or drop a `Py` or a `PyErr`.
unsafe extern "C" fn entry<const QUOTES: bool, const PLUS: bool>(
    this: *mut PyObject,
    args: *const *mut PyObject,
    count: usize,
    names: *mut PyObject,
) -> *mut PyObject {
    // The highest bit is a flag.
    let count = count & (usize::MAX >> 1);
    // SAFETY: Python holds the GIL, and passes what the protocol says.
    let (py, result) = unsafe {
        let py = Python::assume_attached();
        let string = |index| Borrowed::from_ptr(py, *args.add(index)).cast_exact().ok();
        let keywords = Borrowed::from_ptr_or_opt(py, names).map(|it| it.cast_unchecked());
        let with_safe = || quote_with_safe::<PLUS>(&*string(0)?, &*string(1)?);
        let result = match (count, keywords) {
            (1, None) if QUOTES => string(0).and_then(|it| quote::<PLUS>(&it)),
            (1, None) => string(0).and_then(|it| unquote::<PLUS>(&it)),
            (2, None) if QUOTES => with_safe(),
            (1, Some(keywords)) if QUOTES && is_only_safe(&keywords) => with_safe(),
            _ => None,
        };
        (
            py,
            result.unwrap_or_else(|| call(py, this, args, count, names)),
        )
    };
    result.map(Bound::into_ptr).unwrap_or_else(|error| {
        error.restore(py);
        ptr::null_mut()
    })
}

/// Calls `__call__`, with the tuple and the dict that Python would have made.
///
/// # Safety
///
/// `args` has `count` objects, and then one for each item of `names`, which is a tuple or null.
#[inline(never)]
unsafe fn call(
    py: Python<'_>,
    this: *mut PyObject,
    args: *const *mut PyObject,
    count: usize,
    names: *mut PyObject,
) -> PyResult<Bound<'_, PyAny>> {
    // SAFETY: As above. The class inherits the slot, and its function returns a new reference, or
    // null with an exception set.
    unsafe {
        let argument = |index| Borrowed::from_ptr(py, *args.add(index));
        let positional = PyTuple::new(py, (0..count).map(argument))?;
        let mut keywords = None;
        if let Some(names) = Borrowed::from_ptr_or_opt(py, names) {
            let (names, keywords) = (
                names.cast_unchecked::<PyTuple>(),
                keywords.insert(PyDict::new(py)),
            );
            for (name, index) in names.iter_borrowed().zip(count..) {
                keywords.set_item(name, argument(index))?;
            }
        }
        let slot: ffi::ternaryfunc =
            mem::transmute(ffi::PyType_GetSlot(ffi::Py_TYPE(this), ffi::Py_tp_call));
        let keywords = keywords.as_ref().map_or(ptr::null_mut(), Bound::as_ptr);
        Bound::from_owned_ptr_or_err(py, slot(this, positional.as_ptr(), keywords))
    }
}

/// The result, or `None` if `__call__` has to answer.
type Answer<'py> = Option<PyResult<Bound<'py, PyAny>>>;

#[inline(always)]
fn quote<'py, const PLUS: bool>(string: &Bound<'py, PyString>) -> Answer<'py> {
    let encoder = &const {
        bytes::Encoder::new().set(match PLUS {
            true => EncodeSet::UNRESERVED.space_as_plus(true),
            false => EncodeSet::PYTHON_QUOTE,
        })
    };
    escape(encoder, string)
}

fn is_only_safe(keywords: &Bound<'_, PyTuple>) -> bool {
    let mut names = keywords.iter_borrowed();
    let only = names.next().filter(|_| names.len() == 0);
    let name = only.and_then(|it| it.cast_exact::<PyString>().ok());
    name.is_some_and(|name| short::read(&name) == Some(b"safe"))
}

fn quote_with_safe<'py, const PLUS: bool>(
    string: &Bound<'py, PyString>,
    safe: &Bound<'py, PyString>,
) -> Answer<'py> {
    // An `EncodeSet` cannot keep a `+` and write a space as one.
    let safe = short::read(safe).filter(|safe| !(PLUS && safe.contains(&b'+')))?;
    let set = EncodeSet::UNRESERVED.allow(safe).space_as_plus(PLUS);
    escape(&bytes::Encoder::new().set(set), string)
}

#[inline(always)]
fn escape<'py>(encoder: &bytes::Encoder, string: &Bound<'py, PyString>) -> Answer<'py> {
    Some(match encoder.encode(short::read(string)?) {
        Cow::Borrowed(_) => Ok(string.clone().into_any()),
        Cow::Owned(escaped) => short::write_ascii(string.py(), &escaped),
    })
}

#[inline(always)]
fn unquote<'py, const PLUS: bool>(string: &Bound<'py, PyString>) -> Answer<'py> {
    if !(short::contains(string, '%') || PLUS && short::contains(string, '+')) {
        return Some(Ok(string.clone().into_any()));
    }
    let decoder = &const {
        Decoder::new(Charset::UTF_8)
            .errors(Errors::Replace)
            .plus_as_space(PLUS)
    };
    let decoded = decoder.decode(short::read(string)?).ok()?;
    Some(text::from_str(string.py(), &decoded))
}
