from memory.views import memory_urls, relationship, reminders, session_urls

urlpatterns = [
    *memory_urls.urlpatterns,
    *session_urls.urlpatterns,
    *reminders.urlpatterns,
    *relationship.urlpatterns,
]
