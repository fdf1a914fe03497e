from django.urls import path

from memory.views import reminders, sessions

urlpatterns = [
    path("sessions/", sessions.timeline, name="sessions"),
    path("sessions/<int:session_id>/", sessions.detail, name="session"),
    path("sessions/<int:session_id>/erase/", sessions.erase, name="session-erase"),
    path("reminders/", reminders.listing, name="reminders"),
    path("reminders/<int:reminder_id>/complete/", reminders.complete, name="reminder-complete"),
]
