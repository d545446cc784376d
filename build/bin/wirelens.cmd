@echo off
rem The command line of the packaged app: its own executable, run as Node. Put this folder on your PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
rem Electron would take these flags of a server for its own, and exit.
set WIRELENS_WORDS= %*
set WIRELENS_WORDS=%WIRELENS_WORDS:--enable-fips=wirelens:--enable-fips%
set WIRELENS_WORDS=%WIRELENS_WORDS:--force-fips=wirelens:--force-fips%
set WIRELENS_WORDS=%WIRELENS_WORDS:--openssl-config=wirelens:--openssl-config%
set WIRELENS_WORDS=%WIRELENS_WORDS:--use-bundled-ca=wirelens:--use-bundled-ca%
set WIRELENS_WORDS=%WIRELENS_WORDS:--use-openssl-ca=wirelens:--use-openssl-ca%
"%~dp0..\..\Wirelens.exe" -- "%~dp0..\app.asar\dist\main\cli.js" %WIRELENS_WORDS%
exit /b %errorlevel%
