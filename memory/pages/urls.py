from memory.pages import memory_urls, session_urls

urlpatterns = [*memory_urls.urlpatterns, *session_urls.urlpatterns]
