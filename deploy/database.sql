-- Run once with psql, as a superuser, with SOULKEEP_DATABASE_PASSWORD in the environment.
-- The role is a plain one, so that row-level security binds it.
\set ON_ERROR_STOP on
\getenv password SOULKEEP_DATABASE_PASSWORD
CREATE ROLE soulkeep LOGIN PASSWORD :'password';
CREATE DATABASE soulkeep OWNER soulkeep;
\connect soulkeep
CREATE EXTENSION IF NOT EXISTS vector;
