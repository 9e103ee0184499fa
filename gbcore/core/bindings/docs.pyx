# Gives the compiled members the signatures and docstrings that are written in _core.pyi, so that `help()` shows what an
# editor does. setup.py turns that file into `DOCS`.

from cpython.object cimport PyObject

from types import BuiltinFunctionType, GetSetDescriptorType, MethodDescriptorType

cdef extern from *:
    ctypedef struct PyMethodDef:
        const char* ml_doc
    ctypedef struct PyGetSetDef:
        const char* doc
    ctypedef struct PyMethodDescrObject:
        PyMethodDef* d_method
    ctypedef struct PyGetSetDescrObject:
        PyGetSetDef* d_getset
    ctypedef struct PyCFunctionObject:
        PyMethodDef* m_ml
    ctypedef struct DocumentedType "PyTypeObject":
        const char* tp_doc
        PyObject* tp_dict


cdef void docs_attach(dict members, dict docs) except *:
    """The texts stay alive in `DOCS`."""
    for name, (text, inner) in docs.items():
        member = members.get(name)
        if type(member) is MethodDescriptorType:
            (<PyMethodDescrObject*>member).d_method.ml_doc = text
        elif type(member) is GetSetDescriptorType:
            (<PyGetSetDescrObject*>member).d_getset.doc = text
        elif type(member) is BuiltinFunctionType:
            (<PyCFunctionObject*>member).m_ml.ml_doc = text
        elif type(member) is type:
            (<DocumentedType*>member).tp_doc = text
            members_inside = <dict>(<DocumentedType*>member).tp_dict
            members_inside["__doc__"] = text.rpartition(b"\n--\n\n")[2].decode()
            docs_attach(members_inside, inner)


docs_attach(globals(), DOCS)
