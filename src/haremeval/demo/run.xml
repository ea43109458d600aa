<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented run, with one mistake of each kind. -->
<colHAREM versao="haremeval-demo">
<DOC DOCID="museu">
<P>O <EM ID="1" CATEG="ORGANIZACAO" TIPO="INSTITUICAO" COREL="2" TIPOREL="ocorre_em">Museu do Azulejo</EM> de <EM ID="2" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Ovar</EM> reabriu <EM ID="3" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ABSOLUTO" VAL_NORM="+20191205T----E--LM-">a 12 de maio de 2019</EM>, depois de obras que custaram <EM ID="4" CATEG="VALOR" TIPO="QUANTIDADE">800 mil</EM> euros.</P>
<P>A primeira exposição junta painéis inspirados na Mensagem, de <EM ID="5" CATEG="PESSOA" TIPO="INDIVIDUAL">Fernando Pessoa</EM>, e vistas da <EM ID="6" CATEG="LOCAL" TIPO="FISICO" SUBTIPO="AGUACURSO">Ria de Aveiro</EM>. À entrada lê-se Welcome to the <EM ID="7" CATEG="LOCAL">Tile Town</EM>.</P>
<P>Depois de <EM ID="8" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="9" TIPOREL="incluido">Ovar</EM>, a mostra percorre <EM ID="9" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="PAIS">Portugal</EM> <EM ID="10" CATEG="TEMPO" TIPO="DURACAO" VAL_NORM="A0M0S0D180H0M0S0">durante seis meses</EM>.</P>
</DOC>
<DOC DOCID="acordo">
<P><EM ID="1" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="PAIS">Portugal</EM> assinou o acordo <EM ID="2" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ENUNCIACAO" SENTIDO="ANTERIOR">ontem</EM>, no fim da <EM ID="3" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO" COREL="5" TIPOREL="ocorre_em">Cimeira das Marés</EM>, em <EM ID="4" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="5" TIPOREL="incluido">Mindelo</EM>, <EM ID="5" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="PAIS">Cabo Verde</EM>.</P>
<P>Segundo a Reitora da <EM ID="6" CATEG="ORGANIZACAO" TIPO="INSTITUICAO">Universidade do Sal</EM>, o texto prevê <EM ID="7" CATEG="VALOR" TIPO="QUANTIDADE">40</EM> bolsas de Oceanografia.</P>
</DOC>
<DOC DOCID="viagem">
<P>Saí de <EM ID="1" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Belém</EM> <EM ID="2" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="HORA" VAL_NORM="+--------T0600E--LM-">às 6 horas</EM> e subi o <EM ID="3" CATEG="ORGANIZACAO" TIPO="EMPRESA">Amazonas</EM> com um livro de <EM ID="4" CATEG="PESSOA" TIPO="INDIVIDUAL">Machado de Assis</EM> na mochila.</P>
<P>No barco, um rádio tocava <EM ID="5" CATEG="PESSOA|OBRA" TIPO="INDIVIDUAL|REPRODUZIDA">Pixinguinha</EM>. Chegamos a <EM ID="6" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="1" TIPOREL="incluido">Santarém</EM> a tempo da <EM ID="7" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO" COREL="6" TIPOREL="ocorre_em">Festa das Redes</EM>. <EM ID="8" CATEG="PESSOA">Valeu</EM> a pena!</P>
</DOC>
</colHAREM>
