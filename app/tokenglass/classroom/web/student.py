"""A student's phone: joining, following the room, and answering. `web/app.py` routes the last two."""

from fastapi import APIRouter, Request, Response

from tokenglass.classroom.store import Store
from tokenglass.classroom.web import access, views
from tokenglass.classroom.web.service import rooms_of
from tokenglass.widgets.services import services_of

_NOBODY = 0  # Students are numbered from 1.
_MOST_FIELDS = 300
_FIELD_BYTES = 1024

router = APIRouter()


@router.get("/class/{code}")
async def phone(request: Request, code: str) -> Response:
    rooms, room = rooms_of(request), await access.find_room(request, code)
    if code != room.code:
        # The student's cookie is sent only to the code as we spell it.
        return views.go_to(request, f"/class/{room.code}")
    if not (student := await access.seat_in(request, room)):
        room.check_has_space()
    standing = await rooms.run(Store.standing, code, student or _NOBODY)
    response = views.page(
        "classroom/student.html",
        services_of(request).language,
        room=standing.room,
        line_up=standing.line_up,
        view=await views.phone(standing, services_of(request)),
    )
    access.admit_student(request, response, room, student)
    return response


async def state(request: Request) -> Response:
    """A phone's poll, which gets nothing if the room is still at the `turn` that the phone shows."""
    room, student = await access.as_student(request, request.path_params["code"])
    if _whole_number(request.query_params.get("turn")) >= room.turn:
        response = Response(status_code=204, headers=views.PRIVATE)
    else:
        now = await rooms_of(request).run(Store.standing, room.code, student)
        response = views.as_json(
            turn=now.room.turn,
            stage=now.room.stage,
            teams=now.line_up,
            view=await views.phone(now, services_of(request)),
        )
    access.admit_student(request, response, room, student)
    return response


async def answer(request: Request) -> Response:
    """It is acknowledged only once it is committed."""
    await access.refuse_other_sites(request)
    room, student = await access.as_student(request, request.path_params["code"])
    async with request.form(max_files=0, max_fields=_MOST_FIELDS, max_part_size=_FIELD_BYTES) as form:
        asked, written = _whole_number(form.get("number")), list(map(str, form.getlist("answer")))
    await rooms_of(request).run(Store.answer, room.code, student, asked, written)
    response = views.go_to(request, f"/class/{room.code}")
    access.admit_student(request, response, room, student)
    return response


def _whole_number(sent: object) -> int:
    """Anything else gives 0, which is no room's turn and no question's number."""
    return int(sent) if isinstance(sent, str) and sent.isdecimal() and len(sent) < 10 else 0
