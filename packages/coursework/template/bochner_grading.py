"""Links nbgrader to Bochner's grader. Every `bochner course` command overwrites a course's copy of this file."""

import glob
import json
import re
import subprocess
import warnings
from pathlib import Path

import nbformat
from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor
from nbgrader.utils import is_locked, is_solution, is_task
from traitlets import Bool, Float, Integer
from traitlets.config import Config

BOCHNER = json.loads(Path(__file__).with_name("installation.json").read_text(encoding="utf-8"))


class StopLeaks(NbGraderPreprocessor):
    """Closes the ways into the students' copy that nbgrader leaves open."""

    ANY_MARKER = re.compile(r"^\W*((begin|start|end)[\W_]*(solution|hidden[\W_]*test|mark[\W_]*scheme)s?)\W*$", re.I)
    MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")

    def preprocess(self, nb, resources):
        nb.metadata = {key: nb.metadata[key] for key in ("kernelspec", "language_info") if key in nb.metadata}
        for number, cell in enumerate(nb.cells, 1):
            cell.metadata = {key: cell.metadata[key] for key in ("nbgrader", "tags") if key in cell.metadata}
            if is_solution(cell):
                cell.pop("attachments", None)
            for line in cell.source.splitlines():
                if self.ANY_MARKER.match(line) and not self.MARKER.search(line):
                    raise ValueError(f"Cell {number} has the misspelt marker '{line.strip()}', which would hide nothing.")
            ends = [match[1] for match in self.MARKER.finditer(cell.source)]
            if ends.count("BEGIN") != ends.count("END"):
                raise ValueError(f"The BEGIN and END markers of cell {number} do not pair up.")
        return nb, resources


class HideTests(Preprocessor):
    """Keeps the hidden tests, which hold solutions, and the mark scheme out of the feedback."""

    enabled = Bool(True)

    def preprocess_cell(self, cell, resources, index):
        for step in (ClearHiddenTests, ClearMarkScheme) if is_locked(cell) else ():
            step(config=Config({step.__name__: self.config[step.__name__]})).preprocess_cell(cell, resources, index)
        return cell, resources


class Grader(NbGraderPreprocessor):
    """Takes the place of nbgrader's Execute."""

    cell_seconds = Float(30, min=0.1, max=1e6, help="The time limit of one cell").tag(config=True)
    notebook_seconds = Float(300, min=0.1, max=1e6, help="The time limit of one notebook").tag(config=True)
    memory_megabytes = Integer(2048, min=256, help="The memory limit of one submission").tag(config=True)
    unconfined = Bool(False, help="Grade even where submissions cannot be confined").tag(config=True)

    def call(self, step, converter, **request):
        request.update(
            root=BOCHNER["root"],
            course=converter.coursedir.root,
            exchange=self.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange"),
            cellSeconds=self.cell_seconds,
            notebookSeconds=self.notebook_seconds,
            memoryMegabytes=self.memory_megabytes,
        )
        command = [*BOCHNER["grader"], step]
        return json.loads(subprocess.run(command, input=json.dumps(request).encode(), stdout=subprocess.PIPE, check=True).stdout)

    def step(self, step, converter, resources, **request):
        course, names = converter.coursedir, resources["nbgrader"]
        owners = {"source": ".", "release": ".", "submitted": names["student"], "autograded": names["student"]}
        folders = {
            stage: course.format_path(getattr(course, f"{stage}_directory"), owner, names["assignment"])
            for stage, owner in owners.items()
        }
        reply = self.call(step, converter, name=f"{names['notebook']}.ipynb", folders=folders, **request)
        for note in reply["notes"]:
            self.log.warning("%s: %s", names["student"], note)
        notebook = nbformat.reads(json.dumps(reply["notebook"]), as_version=4)
        if reply.get("isRenamed"):
            self.reopen_tasks(notebook, course, names)
        return notebook

    def reopen_tasks(self, notebook, course, names):
        """nbgrader has taken a renamed notebook for missing, and has marked its tasks as done, with no points."""
        with Gradebook(course.db_url, course.course_id) as book:
            for cell in filter(is_task, notebook.cells):
                grade = book.find_grade(cell.metadata.nbgrader.grade_id, names["notebook"], names["assignment"], names["student"])
                grade.auto_score, grade.needs_manual_grade = None, grade.manual_score is None
            book.db.commit()

    def preprocess(self, nb, resources):
        exporter = self.parent
        return self.step("execute", exporter.parent, resources, notebook=nb, bubblewrap=exporter.bubblewrap), resources


class Submissions(NotebookExporter):
    """Reads submissions for `nbgrader autograde`, whatever state they are in."""

    # These lines would bury the warnings. The grader itself says what has become of a missing notebook.
    ROUTINE = re.compile(
        r"Attribute 'checksum'|No submitted file|Sanitizing|Converting notebook|Making directory|Writing \d+ bytes"
        r"|Copying|Overwriting files|Setting destination|Creating/updating student|Late submission penalty: None"
    )

    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.grader = Grader(parent=self)
        found = self.grader.call("probe", self.parent)
        self.bubblewrap = found.get("command")
        if not self.bubblewrap:
            self.log.warning("Submissions cannot be confined: %s. They could do all that you can.", found["reason"])
            if not self.grader.unconfined:
                self.refuse("Nothing was graded. To grade them all the same, add --Grader.unconfined=True.")
        self.expect_released_notebooks()
        self.log.addFilter(lambda record: not self.ROUTINE.match(record.getMessage()))
        # SQLAlchemy warns of each new submission.
        warnings.filterwarnings("ignore", message="Object of type <Submitted")

    def refuse(self, message):
        self.log.error(message)
        raise NbGraderException(message)

    def expect_released_notebooks(self):
        """nbgrader would pass over a student whose notebook is missing or renamed, and record no reason."""
        converter, course = self.parent, self.parent.coursedir
        for folder in glob.glob(course.format_path(course.submitted_directory, course.student_id, course.assignment_id)):
            names = converter.init_single_notebook_resources(str(Path(folder, "any.ipynb")))["nbgrader"]
            release = Path(course.format_path(course.release_directory, ".", names["assignment"]))
            notebooks = [str(Path(folder, path.name)) for path in release.glob(f"{course.notebook_id}.ipynb")]
            if not notebooks:
                self.refuse(f"There is no notebook in {release}. Run generate_assignment first.")
            converter.assignments[folder] = notebooks
        for stray in Path(course.root, course.submitted_directory).glob("*/*.ipynb"):
            self.log.warning("%s is not graded, because it is not in a folder with its assignment's name.", stray)

    def from_filename(self, filename, resources=None, **kwargs):
        course, names = self.parent.coursedir, resources["nbgrader"]
        if Path(filename).parent != Path(course.format_path(course.submitted_directory, names["student"], names["assignment"])):
            return super().from_filename(filename, resources, **kwargs)
        return self.from_notebook_node(self.grader.step("restore", self.parent, resources), resources, **kwargs)
