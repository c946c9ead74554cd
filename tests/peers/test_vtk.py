from pathlib import Path

from numpy.testing import assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader
from vtkmodules.vtkIOXMLParser import vtkXMLDataParser


def check_vtp(path, time, bodies):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    assert data.GetFieldData().GetArray("TimeValue").GetValue(0) == time
    assert data.GetNumberOfPoints() == data.GetNumberOfVerts() == len(bodies["id"])
    if len(bodies["id"]) == 0:
        return
    assert_array_equal(vtk_to_numpy(data.GetPoints().GetData()), bodies["position"])
    assert list(vtk_to_numpy(data.GetVerts().GetConnectivityArray())) == list(range(len(bodies["id"])))
    for name in ["id", "velocity", "spin", "diameter", "mass"]:
        assert_array_equal(vtk_to_numpy(data.GetPointData().GetArray(name)), bodies[name], name)


def test_vtp_gives_every_body(run):
    run.write("--final", "end.vtp")
    check_vtp("end.vtp", 1, run.frames[-1])


def test_pvd_lists_every_frame(run):
    """The reader of .pvd files is ParaView's own, so the list is parsed as that does it."""
    path = Path("a folder/R&D <é>.pvd")
    path.parent.mkdir()
    run.write("--trajectory", path)
    parser = vtkXMLDataParser()
    parser.SetFileName(str(path))
    assert parser.Parse()
    assert parser.GetRootElement().GetAttribute("type") == "Collection"
    collection = parser.GetRootElement().FindNestedElementWithName("Collection")
    assert collection.GetNumberOfNestedElements() == len(run.times)
    for index, (time, bodies) in enumerate(zip(run.times, run.frames)):
        entry = collection.GetNestedElement(index)
        assert float(entry.GetAttribute("timestep")) == time
        check_vtp(path.parent / entry.GetAttribute("file"), time, bodies)
