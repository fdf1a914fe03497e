from memory.views import memory_urls, relationship, session_urls

urlpatterns = [*memory_urls.urlpatterns, *session_urls.urlpatterns, *relationship.urlpatterns]
